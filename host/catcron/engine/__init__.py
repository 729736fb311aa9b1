"""The one process that schedules, stores and answers."""
