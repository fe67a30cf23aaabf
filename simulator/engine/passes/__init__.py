"""A network's forward and backward passes, as steps."""
