"""Odds, worked out by the same steps that resolve a real hit.

Start at `question.py`. A question plays a `script` of actions many times in a `sandbox`, where nothing is kept, and
adds up the `endings`. `exact.py` plays it for every way that the dice can fall. If that is over the `budget`,
`sampler.py` plays it with random dice instead.

Exact odds share their work. Read on in this order: `states`, `phases`, `runner`, `watching`, `tables`, `memory`.

Code outside the engine imports only `question`, `requests` and `result`.
"""
