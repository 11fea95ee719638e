"""Tables, MALLET's files, the report and the methods paragraph."""
