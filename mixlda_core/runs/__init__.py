"""Work in a background thread, and its turns on the processor."""
