"""What each protocol method does. `engine.methods` is the table of them."""
