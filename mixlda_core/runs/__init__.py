"""Work in the background, and saved projects."""
