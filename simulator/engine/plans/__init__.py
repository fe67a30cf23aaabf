"""Whole plans: for training, testing, tracing, collecting and working with hooks."""
