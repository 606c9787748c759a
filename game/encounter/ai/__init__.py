"""A utility AI. Start at `planner.py`, which has the one comparison.

`attacks` and `support` list a fighter's options, `scorer`, `utility` and `mana` say what each is worth, `places` where
it could be used from, and `danger` what it costs to stand there. Their facts come from `trials`, which runs the
resolver on copies that are made from `profiles`.
"""
