"""What is kept on disk: the database, the settings and the workspace files."""
