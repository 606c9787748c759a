"""A utility AI. Start at `planner.py`, which has the one comparison.

`options` lists what a fighter could do, `utility` says what that is worth, and `danger` what it costs to stand in a
cell. Both get their facts from `trials`, which runs the resolver on copies made from `profiles`.
"""
