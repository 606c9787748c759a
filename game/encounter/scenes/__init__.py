"""How a fight starts: scenes, and the matchups and scenario files that describe them."""
