"""Each row's period, and which periods still wait for their truths."""

import datetime
from collections.abc import Collection
from itertools import compress, pairwise

import numpy as np

from reportgen.core.data.cases import Cases, Coded, Output
from reportgen.core.data.tally import Floats, narrow, recode
from reportgen.core.watch.calendar import start_of
from reportgen.errors import InputError, quoted
from reportgen.load import limits
from reportgen.load.meaning.time.dates import REMEDY, dates_of
from reportgen.load.notes import NO_NOTES, Notes, note
from reportgen.load.plan.read_plan import ReadPlan
from reportgen.load.scan.rows import Rows
from reportgen.settings import PeriodLength

LONGEST_SPANS: dict[PeriodLength, int] = {"day": 31, "week": 16 * 7, "month": 3 * 366}
"""In days, for each length to be chosen by itself."""
STRAY = 0.1
"""A period with under this share of the usual volume does not show that truths have come for those before it."""
FAR_DAYS, FEW = 366, 0.01
SHORTEST_STEPS: dict[PeriodLength, int] = {"day": 0, "week": 7, "month": 28, "quarter": 89}


def _fitting_length(days: Collection[datetime.date]) -> PeriodLength:
    """By the span, and no shorter than the step between the dates, which may only name a month."""
    if len(days) == 1:
        return "month" if min(days).day == 1 else "day"
    span = (max(days) - min(days)).days + 1
    step = min((later - earlier).days for earlier, later in pairwise(sorted(days)))
    by_span: PeriodLength = next((length for length, longest in LONGEST_SPANS.items() if span <= longest), "quarter")
    by_step = [length for length, shortest in SHORTEST_STEPS.items() if step >= shortest][-1]
    return max(by_span, by_step, key=SHORTEST_STEPS.__getitem__)


def _refuse_far_off(dates: list[datetime.date | None], sizes: Floats, column: str) -> None:
    """A few rows that lie years from the rest have a mistyped year, or a date that stands for none."""
    dated = sorted((date, size) for date, size in zip(dates, sizes, strict=True) if date)
    so_far = np.cumsum([size for _, size in dated])
    first, last = (dated[place][0] for place in np.searchsorted(so_far, so_far[-1] * np.array([FEW, 1 - FEW])))
    reach = max((last - first).days, FAR_DAYS)
    for date in (dated[0][0], dated[-1][0]):
        if max((first - date).days, (date - last).days) > 3 * reach:
            raise InputError(
                f"{quoted(column)} (--time) holds {date}, and nearly all its dates are from {first} to {last}. {REMEDY}"
            )


def periods_of(rows: Rows, plan: ReadPlan) -> tuple[Coded, PeriodLength, Notes] | None:
    """Without a column of dates, a period that the user names is the one that the report's date lies in."""
    column, timing = plan.roles.time, plan.timing
    if column is None and timing.period is None:
        return None
    codes = rows.texts[column].codes if column else np.zeros(rows.mass.size, np.int8)
    dates = dates_of(rows.texts[column].values, column, timing.order, plan.labels.absent) if column else [timing.today]
    days = set(filter(None, dates))
    if not days:
        raise InputError(f"{quoted(column)} (--time) is blank in every row.")
    if column:
        _refuse_far_off(dates, np.bincount(codes, rows.mass.count, len(dates)).astype(float), column)
    length = timing.period or _fitting_length(days)
    starts = [start_of(date, length).isoformat() if date else "" for date in dates]
    values = [*sorted(set(starts) - {""}), ""]
    limits.refuse_many_periods(len(values) - 1)
    places = {start: place for place, start in enumerate(values)}
    periods = Coded(recode(codes, narrow([places[start] for start in starts], len(values))), values)
    undated = rows.mass.take(periods.codes == places[""]).cases if None in dates else 0
    return periods, length, note("undated", column=column, cases=undated) if undated else NO_NOTES


def _sizes(cases: Cases | None, periods: int) -> Floats:
    if cases is None or cases.period is None:
        return np.zeros(periods)
    return np.bincount(cases.period.codes, cases.mass.count, periods).astype(float)


def followed(everyone: Cases, labelled: Cases | None, plan: ReadPlan) -> tuple[Output, list[int]]:
    """With the codes of the periods that still wait for truths: the incomplete ones after the last that is complete."""
    if everyone.period is None:
        return Output(everyone), []
    starts = everyone.period.values
    sizes = _sizes(everyone, len(starts))[:-1]
    is_lacking = sizes - _sizes(labelled, len(starts))[:-1] > plan.timing.max_unlabelled * sizes + 1e-9
    complete = np.flatnonzero(~is_lacking & (sizes > STRAY * np.median(sizes)))
    waiting = [place for place in np.flatnonzero(is_lacking) if len(complete) and place > complete[-1]]
    pending = list(range(waiting[0], len(sizes))) if waiting else []
    is_lacking[pending] = True
    return Output(everyone, None, labelled, frozenset(compress(starts, is_lacking))), pending


def without_pending(rows: Rows, pending: list[int]) -> Rows:
    """The truths that come first are seldom typical, so their periods are no part of the test."""
    assert rows.period
    return rows.take(np.flatnonzero(~np.isin(rows.period.codes, pending)))
