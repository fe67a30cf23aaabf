"""Turning annotated functions into machine code, and lining calls of it up."""
