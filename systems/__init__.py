"""The rules. Start reading at `pipeline.py`, which lists the four systems and every step of a hit."""
