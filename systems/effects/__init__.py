"""What hits, actions and time all do to a fighter: statuses, injuries, armour and death."""
