"""One file for each type's rule. A type in the rulebook names the rules that it follows."""
