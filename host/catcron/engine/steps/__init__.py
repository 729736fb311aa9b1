"""Doing a task's steps in the browser, and the secrets that they type."""
