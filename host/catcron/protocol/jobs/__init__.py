"""What the engine and a worker say. Both are always one release, so these may change freely."""
