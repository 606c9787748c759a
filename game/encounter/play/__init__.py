"""How a fight goes on: the opening, turn order, commands, terrain and the AI."""
