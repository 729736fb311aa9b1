"""What the engine and the extension say. They come as a pair, so these are private."""
