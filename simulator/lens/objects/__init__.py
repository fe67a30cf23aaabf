"""The objects that paths such as `hidden.unit(2).output` lead through, and their fields."""
