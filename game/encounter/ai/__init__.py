"""The AI: `choices` picks a command, by the `scores` of the `trials` that it plays on copies of the fighters."""
