"""A watch: extract the text of a page, compare it with the baseline, and report the change."""
