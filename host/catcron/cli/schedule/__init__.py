"""Commands about times, and reading a time as a person types it."""
