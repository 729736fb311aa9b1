"""Runs that the engine performs itself, and the workers that do the work."""
