"""The version that results, projects and the wheel carry."""

__version__ = "2.0.0"
