"""A rate as so many of every 100, of every 1,000 or of all that were tested: the first that does not round it away."""

from collections.abc import Sequence

from msgspec import Struct

from reportgen.core.result import Mistakes
from reportgen.core.review.mistake_rates import Rate
from reportgen.document.words import numbers

WHOLES = (100, 1000)
FEW = 20
"""Under this many cases, "of every 100" would suggest a larger test than there was."""


class Scaled(Struct, frozen=True, kw_only=True):
    whole: float
    is_all: bool
    """The whole is all that were tested, so these are counts."""
    wrong: float
    right: float
    low: str | None
    high: str | None

    @property
    def is_of_few(self) -> bool:
        """Its range is then in percent."""
        return self.is_all and self.whole < FEW

    @property
    def marks(self) -> int:
        if not self.is_all or self.is_of_few:
            return int(self.whole)
        return WHOLES[-1] if self.wrong and self.right else WHOLES[0]

    @property
    def crosses(self) -> int:
        """At least one for any mistake, and never all for less than all."""
        if not self.wrong or not self.right:
            return self.marks if self.wrong else 0
        return min(max(round(self.marks * self.wrong / self.whole), 1), self.marks - 1)


def _least_to_show(rate: Rate) -> float:
    """The rarer of right and wrong or, where one of them never happened, the reach of the range."""
    return min(rate.share, 1 - rate.share) or (rate.high or 1) - (rate.low or 0)


def _ends(rate: Rate, whole: float) -> tuple[str, str] | tuple[None, None]:
    if rate.low is None or rate.high is None:
        return None, None
    is_narrow = len({numbers.out_of(share, whole) for share in {rate.low, rate.share, rate.high}}) < 3
    decimals = 1 if is_narrow and 0 < rate.share < 1 else 0
    return numbers.out_of(rate.low, whole, decimals), numbers.out_of(rate.high, whole, decimals)


def _in_cases(rate: Rate) -> Mistakes | None:
    """Sums of weights are no numbers of cases to draw."""
    return rate.mistakes if rate.mistakes and float(rate.mistakes.among).is_integer() else None


def _is_of_few(rate: Rate) -> bool:
    cases = _in_cases(rate)
    return cases is not None and cases.among < FEW


def _whole_for(rate: Rate) -> int | None:
    if _is_of_few(rate):
        return None
    return next((whole for whole in WHOLES if _least_to_show(rate) * whole >= 0.95), None)


def scaled_alike(rates: Sequence[Rate]) -> list[Scaled]:
    """Beside 4 of 100, 8 of 1,000 looks like more. So rates that stand together share a whole."""
    shared = max(filter(None, map(_whole_for, rates)), default=None)
    return [_scaled(rate, _whole_for(rate) and shared) for rate in rates]


def _scaled(rate: Rate, whole: int | None) -> Scaled:
    if whole is None and (cases := _in_cases(rate)):
        tested, wrong = cases.among, cases.wrong
        low, high = _ends(rate, 100 if _is_of_few(rate) else tested)
        return Scaled(whole=tested, is_all=True, wrong=wrong, right=tested - wrong, low=low, high=high)
    whole = whole or WHOLES[-1]
    wrong = float(numbers.out_of(rate.share, whole).replace(",", ""))
    low, high = _ends(rate, whole)
    return Scaled(whole=whole, is_all=False, wrong=wrong, right=whole - wrong, low=low, high=high)
