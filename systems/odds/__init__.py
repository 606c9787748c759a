"""Odds, worked out by the same steps that resolve a real hit.

Start at `question.py`. A question resolves an action many times in a sandbox, where nothing is kept. `exact.py` does so
once for every way that the dice can fall. If that is too much work, `sampler.py` does so with random dice instead.

Code outside the engine imports only `question`, `requests` and `result`.
"""
