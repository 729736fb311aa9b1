"""The worker processes, as the engine sees them."""
