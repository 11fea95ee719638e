"""Files to documents: archives, formats, tables, metadata and dates."""
