"""Knowing a thing on a page again, as pure functions over that page."""
