"""Check a topic against a blind reading: deal passages, read coded sheets, and estimate how well they agree."""
