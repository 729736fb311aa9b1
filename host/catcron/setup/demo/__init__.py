"""`catcron demo`: the whole path from a cron slot to a listener, in a throwaway home."""
