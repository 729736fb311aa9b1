"""Commands for models: which there are, their keys, their web search and what they cost."""
