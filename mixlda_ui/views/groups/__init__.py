"""The parts of the Groups page."""
