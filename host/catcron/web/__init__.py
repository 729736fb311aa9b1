"""Fetching pages, turning them into text, and watching them for changes."""
