"""Texts to words: boundaries, spelling, stop lists, names and phrases."""
