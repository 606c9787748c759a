"""The game that roguelike.py plays. All of its combat is in fighting.py and dungeon.toml."""
