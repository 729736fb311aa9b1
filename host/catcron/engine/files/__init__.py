"""The folders in which scripts and tasks keep files."""
