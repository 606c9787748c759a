"""What keys and clicks do: commands for the fight, edits, and the menus."""
