"""What happened, and the words for it: events, explanations, wording and the narrator."""
