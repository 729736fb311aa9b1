"""The rules for a task's options, which `protocol.tasks` declares."""
