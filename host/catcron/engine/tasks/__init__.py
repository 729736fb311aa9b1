"""Tasks and their runs, as callers make and read them."""
