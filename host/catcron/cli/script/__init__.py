"""`catcron script`."""
