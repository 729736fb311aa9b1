"""Frames, message types and error codes: all that crosses between processes."""
