"""A process for work that is heavy or may hang. The engine can kill it."""
