"""The version that results, projects and the wheel carry."""

__version__ = "3.0.0"
