"""Reading and installing skills."""
