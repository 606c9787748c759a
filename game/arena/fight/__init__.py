"""A live fight or a replay behind one interface, and the questions that the window asks about it."""
