"""A test of tagged tokens, seen as a test of entities: types stand where classes do."""

from msgspec.structs import replace

from reportgen.core.result import ENTITY_PREFIX, Evaluation, Matrix, Measured, Metrics


def per_entity(figures: Measured) -> dict[str, Metrics]:
    types = figures.entities.counts if figures.entities else {}
    return {
        name: {metric.removeprefix(ENTITY_PREFIX): estimate for metric, estimate in figures.per_class[name].items()}
        for name in types
    }


def figures_as_judged(figures: Measured) -> Measured:
    """Any figures but those of tagged tokens stay as they are."""
    entities = figures.entities
    if entities is None:
        return figures
    return replace(figures, per_class=per_entity(figures), counts=entities.counts, overall=entities.overall)


def as_judged(result: Evaluation) -> Evaluation:
    """What the findings, the conclusion and most of the report are about."""
    entities = result.entities
    if entities is None:
        return result
    return replace(
        result,
        classes=list(entities.counts),
        counts=entities.counts,
        overall=entities.overall,
        per_class=result.per_entity,
        per_entity={},
        weakest=list(entities.counts),
        matrix=Matrix([]),
        overview=[],
        positive=None,
        background=None,
    )
