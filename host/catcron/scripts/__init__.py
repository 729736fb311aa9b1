"""Userscripts: their headers, where they run and what they may do."""
