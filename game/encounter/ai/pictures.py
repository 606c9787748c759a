"""A fight that 0.2.0 pickled holds the AI's cache of that release, under these names. Opening it throws that away."""


class _Discarded:
    def __new__(cls, *fields: object) -> "_Discarded":
        return super().__new__(cls)


Picture = _Keyed = _Discarded
