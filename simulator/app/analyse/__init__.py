"""The Analyse tab, and the figures of what studies find."""
