"""`Simulation`, whose methods are the commands, and the work behind each of them."""
