"""The `catcron` command: a view on the protocol, one file for each group of commands."""
