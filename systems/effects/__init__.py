"""What hits, actions and time all do to a fighter: statuses, injuries, wear and death."""
