"""The desktop window. Nothing outside this package imports Qt."""
