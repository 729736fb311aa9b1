"""The stages of a run that need a worker or a browser."""
