"""The counts that the figures come from, as the result gives them."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.cases import Cases
from reportgen.core.data.entities import OUTSIDE, entity_cases
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Mass
from reportgen.core.result import Counts, Entities, Overall


def class_counts(table: Table) -> dict[str, Counts]:
    totals = table.totals
    unanswered = np.broadcast_to(totals.own_unanswered, table.classes)
    others_unanswered = np.broadcast_to(totals.others_unanswered, table.classes)
    return {
        name: Counts(
            tp=amount(totals.tp[label]),
            fn=amount(totals.fn[label]),
            fp=amount(totals.fp[label]),
            tn=amount(totals.tn[label]),
            cases=round(table.counts.actual[label]),
            unanswered=amount(unanswered[label]),
            others_unanswered=amount(others_unanswered[label]),
        )
        for label, name in enumerate(table.cases.classes)
    }


def class_sizes(cases: Cases) -> dict[str, Counts]:
    """Without predictions nothing is flagged, so each class's size stands in its `fn`."""
    weights = cases.class_weights()
    counts = replace(cases, mass=Mass(cases.mass.size, cases.mass.count)).class_weights()
    return {
        name: Counts(tp=0, fn=amount(weight), fp=0, tn=amount(weights.sum() - weight), cases=round(count))
        for name, weight, count in zip(cases.classes, weights.tolist(), counts.tolist(), strict=True)
    }


def overall(table: Table) -> Overall:
    pooled = table.totals.pooled()
    unlabelled = table.mass.weights[table.per_cell.actual == 0].sum() if table.cases.sets else 0.0
    return Overall(
        total=amount(pooled.total[0]),
        right=amount(pooled.right[0]),
        wrong=amount(pooled.wrong[0]),
        tp=amount(pooled.tp[0]),
        fn=amount(pooled.fn[0]),
        fp=amount(pooled.fp[0]),
        lucky=float(table.chance.right[0]),
        unlabelled=amount(unlabelled),
        unanswered=amount(np.sum(table.totals.unanswered)),
        unknown=amount(np.sum(table.totals.unknown)),
        near=amount(np.sum(table.totals.near)),
        too_high=amount(np.sum(table.totals.too_high)),
        too_low=amount(np.sum(table.totals.too_low)),
    )


def entity_counts(tokens: Cases) -> Entities:
    (entities,) = entity_cases(tokens)
    table = Table.of(entities)
    if table is None or not entities.mass.size:
        return Entities({}, Overall(0, 0, 0, 0, 0, 0, 0.0))
    return Entities({name: counts for name, counts in class_counts(table).items() if name != OUTSIDE}, overall(table))
