"""A model's turn: the loop, the conversation, and the tools."""
