"""Read CSV files, workbooks and lists of records as tables."""
