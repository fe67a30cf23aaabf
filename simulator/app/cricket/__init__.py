"""The Cricket menu: its forms, and what they give back."""
