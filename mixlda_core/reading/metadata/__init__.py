"""Give documents their dates, and the columns of a metadata sheet."""
