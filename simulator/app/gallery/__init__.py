"""The first screen: a card for each bundled example."""
