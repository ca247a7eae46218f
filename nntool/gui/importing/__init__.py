"""The import dialog and its two pages."""
