"""Asking a model: one file for each API, and the endpoints and keys that they use."""
