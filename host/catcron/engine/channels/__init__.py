"""Channels, and sending results to them."""
