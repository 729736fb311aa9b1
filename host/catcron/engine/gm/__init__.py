"""The `GM_*` functions, apart from those for values and logs."""
