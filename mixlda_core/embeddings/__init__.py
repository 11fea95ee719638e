"""Load word vectors from their sources, and reduce them for one corpus."""
