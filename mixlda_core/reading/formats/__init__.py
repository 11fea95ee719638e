"""A reader for each format of running text, and the registry that chooses among them."""
