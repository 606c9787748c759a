"""What is built on the rules: the encounter, the arena, the lab and the command line."""
