"""`catcron demo`: a task of each mode, from its start to its end, in a throwaway home."""
