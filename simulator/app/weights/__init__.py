"""The Hinton diagram."""
