"""`catcron mcp serve`: the tasks, for an assistant. The engine decides what that may do."""
