"""Many fights, summed up."""
