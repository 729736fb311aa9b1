"""Installed skills, and calls of their scripts."""
