"""Arithmetic on damage, healing and armour, to the decimals that a rulebook keeps."""

from scathe.components import ScatheError
from scathe.components.decimals import Amount, exact
from scathe.systems.data.settings import Settings


class Amounts:
    """The part of a Rulebook that does sums. A unit is 1 in the last decimal place that it keeps."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.name = settings.name
        self._units: int = 10**settings.decimals

    def fit(self, amount: float) -> Amount:
        """Round an amount to the decimals that these rules keep. Rules that keep none refuse a fraction."""
        if type(amount) is int:
            return amount
        if not self.settings.decimals:
            self.check_decimals(amount)
        return exact(round(amount, self.settings.decimals))

    def check_decimals(self, amount: float) -> None:
        """Raise if these rules could not keep the amount as it is written."""
        if round(written := exact(amount), self.settings.decimals) != written:
            kept = f"the {self.settings.decimals} that the rulebook {self.name!r} keeps"
            raise ScatheError(
                f"{written} has more decimals than {kept}; raise the setting `decimals`, as `action` does"
            )

    def units(self, amount: Amount) -> int:
        return round(amount * self._units)

    def from_units(self, units: int) -> Amount:
        return exact(units / self._units) if self.settings.decimals else units

    def portion(self, amount: Amount, top: Amount, bottom: Amount = 100) -> Amount:
        """So many hundredths of an amount, or so many out of `bottom`, rounded down."""
        if not self.settings.decimals:
            return int(amount * top // bottom)
        return self.from_units(int(self.units(amount) * self.units(top) // self.units(bottom)))

    def split(self, amount: Amount, ways: int) -> list[Amount]:
        """Equal shares. What is left over goes to the first ones."""
        each, odd = divmod(self.units(amount), ways)
        return [self.from_units(each + (place < odd)) for place in range(ways)]
