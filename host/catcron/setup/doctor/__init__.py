"""Checks of the whole set-up. Each failure comes with its cure."""
