"""Lens scripts in the window: opening and trusting them, and the console."""
