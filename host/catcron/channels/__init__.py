"""Sending a message to a channel. All of this runs in a worker."""
