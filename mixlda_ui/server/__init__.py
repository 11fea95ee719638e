"""The web server around the pages: its start, its routes and the classroom's gate."""
