"""What the person at the window can ask for, and the commands and menus that it comes to."""
