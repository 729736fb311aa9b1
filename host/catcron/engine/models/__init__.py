"""Models, with their keys, budgets and tools, and the engine's side of a turn."""
