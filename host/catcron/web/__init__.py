"""Fetching, and turning pages and feeds into text."""
