"""JSON-RPC over length-prefixed frames: the engine's peer, and the blocking client."""
