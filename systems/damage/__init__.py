"""The second system: defences, hit points, wounds, death and healing."""
