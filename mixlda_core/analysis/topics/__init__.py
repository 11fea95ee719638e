"""Describe, check and match topics."""
