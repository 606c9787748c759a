"""What the window remembers between frames. Nothing here draws."""
