"""Edits of a network. Each gives a new one, and changes nothing."""
