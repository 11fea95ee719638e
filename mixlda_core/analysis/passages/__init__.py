"""Find, cite and infer the topics of passages."""
