"""The version that results, projects and the wheel carry."""

__version__ = "1.0.0"
