"""Fitting catcron into a machine: browsers, the extension, the login service, and checks."""
