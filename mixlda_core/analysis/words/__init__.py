"""Explain what a model does with single words: evidence, seed words and words set aside."""
