"""Making examples: generators, splits, and the encoding of tables."""
