"""Talking to the user's MCP servers. Only this package knows the MCP SDK."""
