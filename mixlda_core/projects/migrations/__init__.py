"""Read the projects of earlier formats. Each module turns one format's plain data into the next one's."""
