"""What a fighter can do besides strike."""
