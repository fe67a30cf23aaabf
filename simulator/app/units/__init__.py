"""The unit viewer: one example, tick by tick."""
