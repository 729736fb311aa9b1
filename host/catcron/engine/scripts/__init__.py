"""Installed scripts, with their values, passwords and logs."""
