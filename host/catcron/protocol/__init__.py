"""The types and error codes that cross between processes."""
