"""Lens's example files, text and binary.

Each form is read by an op, `text.py` or `binary.py`, that fills the tables of `filling.py`.
`reading.py` runs it and makes a set of them. `files.py` is the way in.
"""
