"""Work that is too heavy for the engine or may hang, done in processes that can be killed."""
