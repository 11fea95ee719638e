"""What outlives a page: the room, each visitor's workspace, and the work that they start."""
