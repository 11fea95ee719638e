"""Compare topic shares between groups of documents and over time."""
