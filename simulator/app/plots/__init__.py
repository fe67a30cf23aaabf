"""Plots of the training history."""
