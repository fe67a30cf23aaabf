"""One-day cricket matches, real or simulated, and the two problems that are made of them."""
