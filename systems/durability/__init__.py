"""The fourth system: wear, putting armour on and taking it off, and repair."""
