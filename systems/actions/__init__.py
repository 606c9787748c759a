"""What each acting method of Combat does, from checking its input to its events."""
