"""Conversations with a model: what is kept of them, and the turns under way."""
