"""One table that holds several models: read once, and cut into a table for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.tally import Codes
from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.plan.read_plan import column_of, columns_of
from reportgen.load.plan.request import Request
from reportgen.load.plan.resolve import resolve
from reportgen.load.scan.batches import Progress, numbered_table
from reportgen.load.scan.wanted import are_blank_rows_cases, wanted_by
from reportgen.load.sources.source import Source, unique_names
from reportgen.load.sources.tables import TableSource, sample_of
from reportgen.settings import NONE


class Entrant(Struct, frozen=True):
    """One model's table, and what is asked of it."""

    name: str
    source: Source
    request: Request


@dataclass(frozen=True, kw_only=True)
class Part(TableSource):
    whole: Source
    written: Mapping[str, str] = field(default_factory=dict)
    """For each column that was renamed, its name in the whole."""

    def locate(self, row: int) -> str:
        return self.whole.locate(int(self.original_rows(np.array(row))))

    def taking(self, columns: Mapping[str, str], rows: Codes | None = None) -> "Part":
        """`columns` gives each its new name."""
        table = self.table.select(list(columns)).rename_columns(list(columns.values()))
        written = {new: old for old, new in columns.items() if new != old}
        if rows is None:
            return _part(self.whole, table, self.made_from, written)
        return _part(self.whole, table.take(rows), self.original_rows(rows), written)


def _part(whole: Source, table: pa.Table, made_from: Codes | None, written: Mapping[str, str]) -> Part:
    return Part(
        name=whole.name,
        sample=sample_of(table),
        inputs=whole.inputs,
        notes=whole.notes + whole.notes_on_reading([name for name in table.column_names if name in whole.sample]),
        decimal_comma=whole.decimal_comma,
        orders=whole.orders,
        is_tidy=True,
        table=table,
        made_from=made_from,
        whole=whole,
        written=written,
    )


def held(source: Source, request: Request, needed: Sequence[str], progress: Progress | None) -> tuple[Part, Request]:
    """An engine gives the tallies of the `needed` columns, and of those that `request` needs for one model."""
    if source.has_rows:
        keep_blank = are_blank_rows_cases(source, request.labels, [*needed, request.truth or ""])
        return _part(source, *numbered_table(source, list(source.sample), progress, keep_blank), {}), request
    plan = resolve(source, request)
    roles = plan.roles
    columns = list(dict.fromkeys([*wanted_by(plan, source, False).columns, *columns_of(roles.weight), *needed]))
    count = unique_names([*columns, "count"])[-1]
    batches = [
        batch.append_column(count, pa.array(mass.counts))
        for batch, mass in source.tallies(columns, column_of(roles.count), None)
    ]
    return _part(source, pa.Table.from_batches(batches), None, {}), replace(request, count=count, id=NONE)


def refuse_many_models(count: int) -> None:
    if count > limits.MODELS:
        raise InputError(f"That makes {count:,} models, and the limit is {limits.MODELS}.")
