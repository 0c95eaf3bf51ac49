"""Joins predictions to a truth file, by id or by position. Rows are never multiplied."""

from dataclasses import dataclass

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.tally import Codes
from reportgen.core.result import Note
from reportgen.errors import InputError, listed, quoted
from reportgen.load import cells
from reportgen.load.plan.columns import id_columns, is_index, is_indicator, truth_by_name
from reportgen.load.plan.score_columns import has_fractions, is_numeric
from reportgen.load.sources.source import Source, TableSource, sample_of
from reportgen.load.vocabulary import affixed, role_of
from reportgen.settings import NONE, Settings


def id_keys(column: pa.ChunkedArray) -> pa.Array:
    """Ids as comparable text: trimmed, 7.0 as 7, and null where blank."""
    texts = pc.utf8_trim_whitespace(cells.as_text(column.combine_chunks()))
    if pc.any(pc.ends_with(texts, ".0")).as_py():
        texts = pc.replace_substring_regex(texts, r"^(\d+)\.0$", r"\1")
    return (
        pc.if_else(cells.blank(texts), pa.nulls(len(texts), texts.type), texts) if cells.blank(texts).any() else texts
    )


def places_in(keys: pa.Array, others: pa.Array) -> Codes:
    """Each key's first place among the others, or -1."""
    places: Codes = np.nan_to_num(cells.to_numpy(pc.index_in(keys, others, skip_nulls=True)), nan=-1).astype(np.int64)
    return places


def repeats(keys: pa.Array) -> int:
    filled = keys.drop_null()
    if pc.all(pc.ascii_is_decimal(filled)).as_py() and pc.max(pc.binary_length(filled)).as_py() < 17:
        # Sorting whole numbers is several times faster than hashing text. The length keeps 007 apart from 7.
        numbers = np.sort(cells.to_numpy(filled.cast(pa.int64())) * 17 + cells.to_numpy(pc.binary_length(filled)))
        return int(np.count_nonzero(numbers[1:] == numbers[:-1]))
    return int(len(filled) - pc.count_distinct(filled).as_py())


@dataclass(kw_only=True)
class _Joined(TableSource):
    origin: Source
    rows: Codes

    def where(self, row: int) -> str:
        return f"{self.origin.where(int(self.rows[row]))} or its match in the truth file"


def _is_numbering(keys: pa.Array) -> bool:
    """Row names that merely count the rows identify nothing."""
    first = keys[:9].to_pylist()
    return first in ([str(number + start) for number in range(len(first))] for start in (0, 1))


def _join_column(answers: Source, truths: Source, settings: Settings) -> tuple[str, str] | None:
    if settings.id is not None:
        return (
            None if settings.id == NONE else (answers.column(settings.id, "--id"), truths.column(settings.id, "--id"))
        )
    ours, theirs = id_columns(answers, answers.sample), id_columns(truths, truths.sample)
    by_folded = {column.casefold(): column for column in truths.sample}
    shared = {column: by_folded[column.casefold()] for column in answers.sample if column.casefold() in by_folded}
    shared |= {column: column for column in shared if column in truths.sample}
    keys = [column for column in shared if column in ours] or [
        column
        for column, other in shared.items()
        if not role_of(column) and not is_index(column) and column not in (settings.truth, settings.prediction)
        if not has_fractions(truths, other)
        and 2 < len(set(truths.sample[other])) == len(truths.sample[other])
        and len(truths.sample) > 1
    ]
    if keys:
        return keys[0], shared[keys[0]]
    if ours or theirs:
        raise InputError(
            f"{answers.name} and {truths.name} share no id column, though there is {listed(ours + theirs)}. "
            "Give the id one name in both, or add --id none to match the rows by position."
        )
    for column in filter(is_index, shared if min(len(answers.sample), len(truths.sample)) > 1 else []):
        first, second = id_keys(answers.whole([column])[0]), id_keys(truths.whole([shared[column]])[0])
        if first.equals(second):
            continue
        if not any(map(_is_numbering, (first, second))):
            return column, shared[column]
        if (places_in(first, second) >= 0).all():
            raise InputError(
                f"{answers.name} and {truths.name} share row names, but not row for row. "
                f"Add --id {quoted(column)} to match by them, or --id none to match by position."
            )
    return None


def _truth_columns(answers: Source, truths: Source, key: str | None, settings: Settings) -> dict[str, str]:
    """The truth's column, or its indicator columns, each with the name it takes in the joined table."""
    free = [column for column in truths.sample if column != key and not is_index(column)] or list(truths.sample)
    if settings.truth is None and sum(role_of(column) in ("truth", "label") for column in free) != 1:
        marked = [column for column in free if is_indicator(truths, column) and column not in settings.slice]
        stems = {own for column in answers.sample for _, own, _ in affixed(column)}
        labels = {c: next((own for _, own, _ in affixed(c) if own in stems), None) for c in marked}
        if len(matched := {column: f"true_{label}" for column, label in labels.items() if label}) > 1:
            return matched
    column = truths.column(settings.truth, "--truth") if settings.truth else truth_by_name(truths, free)
    shared = [column for column in free if column in answers.sample]
    column = column or next((own[0] for own in (free, shared) if len(own) == 1), None)
    if column is None:
        raise InputError(
            f"{truths.name} has no column named like the truth. Its columns are {listed(truths.sample)}. "
            "Name one with --truth."
        )
    return {column: "truth (truth file)" if column.startswith("Unnamed: ") else f"{column} (truth file)"}


def _matched_rows(
    ours: pa.Table, theirs: pa.Table, keys: tuple[str, str], truth: list[str], name: str
) -> tuple[Codes, Codes, int]:
    """Rows of each file that belong together, and the number of true cases that got no prediction."""
    asked, known = id_keys(ours[keys[0]]), id_keys(theirs[keys[1]])
    first = places_in(known, known)
    repeated = np.flatnonzero((first >= 0) & (first != np.arange(len(first))))
    for column in truth if len(repeated) else []:
        codes, _ = cells.coded(pc.utf8_trim_whitespace(cells.as_text(theirs[column].combine_chunks())))
        if len(clashes := repeated[codes[repeated] != codes[first[repeated]]]):
            raise InputError(
                f"{name} gives the id {quoted(known[clashes[0]].as_py())} two different truths. Each id needs one."
            )
    places = places_in(asked, known)
    rows = np.flatnonzero(places >= 0)
    if not len(rows):
        raise InputError(
            f"No id in {name} (such as {quoted(known[0].as_py())}) matches one in the predictions "
            f"(such as {quoted(asked[0].as_py())}). Check --id."
        )
    return rows, places[rows], len(first) - len(repeated) - len(np.unique(places[rows]))


def _refuse_doubtful_header(answers: Source, truths: Source, settings: Settings) -> None:
    if list(answers.sample) == list(truths.sample) == ["Unnamed: 0"] and not settings.exact_labels:
        (first, *rest), (other, *more) = answers.sample["Unnamed: 0"], truths.sample["Unnamed: 0"]
        if first == other and first not in rest + more and len(rest) >= max(20, 4 * len(set(more))):
            raise InputError(
                f"Both files start with {quoted(first)}, which never comes again. If it is a header, add "
                f"--truth {quoted(first)}; if it is a label, add --exact-labels."
            )


def _is_in_the_answers(name: str, answers: Source, truths: Source) -> bool:
    """The exact name in either file wins over another letter case."""
    if name in answers.sample or name in truths.sample:
        return name in answers.sample
    return name.casefold() in map(str.casefold, answers.sample)


def with_truth(answers: Source, truths: Source, settings: Settings) -> tuple[Source, Settings]:
    """The joined table, and the settings with its columns named."""
    _refuse_doubtful_header(answers, truths, settings)
    keys = _join_column(answers, truths, settings)
    renamed = _truth_columns(answers, truths, keys and keys[1], settings)
    others = (settings.weight, settings.split, settings.fold, *settings.slice, *settings.show)
    extra = [
        truths.column(name, "neither have the predictions")
        for name in others
        if name and name != NONE and not _is_in_the_answers(name, answers, truths)
    ]
    ours = answers.whole(list(answers.sample))
    theirs = truths.whole(list(dict.fromkeys([*renamed, *extra, *(keys[1:] if keys else truths.sample)])))
    if keys:
        rows, matches, unanswered = _matched_rows(ours, theirs, keys, list(renamed), truths.name)
    elif ours.num_rows == theirs.num_rows:
        rows, matches, unanswered = np.arange(ours.num_rows), np.arange(ours.num_rows), 0
    else:
        raise InputError(
            f"{answers.name} has {ours.num_rows:,} rows and {truths.name} has {theirs.num_rows:,}, so they cannot be "
            "matched by position. Give both an id column and name it with --id."
        )
    names = {column: column for column in answers.sample}
    named: dict[str, str | None] = {"id": keys[0] if keys else settings.id}
    if len(renamed) > 1:
        are_scores = any(has_fractions(answers, column) for column in renamed if column in names)
        names |= {column: f"{'score' if are_scores else 'pred'}_{column}" for column in renamed if column in names}
    else:
        ((truth, named["truth"]),) = renamed.items()
        free = [column for column in names if (not keys or column != keys[0]) and not is_index(column)] or list(names)
        has_answers = any(
            role_of(c) in ("prediction", "label") or (role_of(c) == "score" and is_numeric(answers, c)) for c in free
        )
        # A submission file often names its predictions after the target.
        fallback = (
            free[0] if len(free) == 1 and not has_answers else truth if truth in free and not has_answers else None
        )
        named["prediction"] = settings.prediction or (None if settings.score else fallback)
    table = ours.take(rows).rename_columns(list(names.values()))
    for column, name in (renamed | {column: column for column in extra}).items():
        table = table.append_column(name, theirs[column].take(matches))
    joined = _Joined(
        name=answers.name,
        sample=sample_of(table),
        inputs=answers.inputs + truths.inputs,
        notes=[*answers.notes, Note("joined", {"column": keys and keys[0]})],
        left_out={why: n for why, n in (("no_truth", ours.num_rows - len(rows)), ("no_prediction", unanswered)) if n},
        decimal_comma=answers.decimal_comma,
        table=table,
        origin=answers,
        rows=rows,
    )
    return joined, msgspec.structs.replace(settings, **named)
