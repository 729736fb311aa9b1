"""A job's steps: their checks, their import, and finding what each needs on a page."""
