"""Using an action: whether it is ready, what it costs, and the hits that it makes."""
