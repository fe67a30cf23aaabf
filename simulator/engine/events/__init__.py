"""Examples in time: which comes next, what it feeds the units, and when its events end."""
