"""Odds, worked out by the same steps that resolve a real hit.

Start at `question.py`. A question resolves an action many times in a sandbox, where nothing is kept. `exact.py` does so
for every way that the dice can fall. If that is too much work, `sampler.py` does so with random dice instead.

Exact odds share their work. `phases.py` cuts a hit into phases, `pauses.py` keeps it between two of them, `runs.py`
runs one, and `tables.py` remembers where that led by what its steps read.

Code outside the engine imports only `question`, `requests` and `result`.
"""
