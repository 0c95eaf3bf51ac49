"""What kind each mistake is: how far off a grade, or what is wrong with an entity."""

from msgspec.structs import asdict

from reportgen.core.result import EntityMistakes
from reportgen.core.review.grades import offsets
from reportgen.document import limits, parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Column, Fill, Row, RowName, Table
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers

ENTITY_KINDS = EntityMistakes.__struct_fields__


def offsets_table(context: Context) -> Table | None:
    overall = context.result.overall
    if not context.task.is_ordered or not overall or not overall.wrong:
        return None
    say = context.phrases("summary/tables")

    def row(steps: int | None, cases: float) -> Row:
        share = cases / overall.total
        figures = parts.count_cell(cases), parts.number_cell(literal(numbers.rough_percent(share)))
        return Row((RowName(say("offset", steps=steps)), *figures, Fill(share, is_of_mistakes=steps != 0)))

    columns = (*say.columns("answer"), *say.columns("times", "share", kind="number"), Column(EMPTY, "plot"))
    rows = tuple(row(offset.steps, offset.cases) for offset in offsets(context.result))
    return Table(say("offsets_title"), columns, rows, "summary")


def entities_table(context: Context, most_rows: int = limits.CLASSES_ON_PAGE_ONE) -> Table | None:
    """The types with the most mistakes, in rows that add up to the last."""
    entities = context.result.entities
    if not entities or not entities.mistakes:
        return None
    say = context.phrases("summary/tables")
    mistakes = {name: asdict(kinds) for name, kinds in entities.mistakes.items()}
    types = [name for name, counts in entities.counts.items() if counts.actual or mistakes[name]["invented"]]
    types.sort(key=lambda name: -sum(mistakes[name].values()))
    named = types if len(types) <= most_rows else types[: most_rows - 1]

    def row(name: Text, held: list[str]) -> Row:
        counts = [entities.counts[one] for one in held]
        sums = [sum(one.actual for one in counts), sum(one.tp for one in counts)]
        sums += [sum(mistakes[one][kind] for one in held) for kind in ENTITY_KINDS]
        return Row((RowName(name), *map(parts.count_cell, sums)))

    rows = [row(context.names.of_class(name), [name]) for name in named]
    if others := types[len(named) :]:
        rows.append(row(say("other_classes", number=len(others)), others))
    if len(types) > 1:
        rows.append(row(say("all_types"), types))
    columns = (*say.columns("type"), *say.columns("true_entities", "found", *ENTITY_KINDS, kind="number"))
    return Table(say("entities_title"), columns, tuple(rows), "summary", say("entities_note")) if rows else None
