"""The one engine: plain Python plans lists of small compiled ops, and a compiled loop runs them."""
