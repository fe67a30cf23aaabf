"""Changing the weights, once the gradient is known."""
