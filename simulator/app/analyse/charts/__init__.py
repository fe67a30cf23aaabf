"""Kinds of chart. Each is a picture, so it serves the tab, exports and the report alike."""
