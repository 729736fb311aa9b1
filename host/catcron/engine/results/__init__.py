"""What tasks have found: the list of runs, the Results page, and numbers over time."""
