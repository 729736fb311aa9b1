"""Commands that set catcron up on a machine, check it, and start or stop its engine."""
