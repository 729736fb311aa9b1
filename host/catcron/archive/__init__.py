"""Exports: writing one, and getting one ready for the engine to import."""
