"""The Examples page, and the dialogs that bring in the user’s own data."""
