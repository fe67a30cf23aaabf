"""What the views are made from."""
