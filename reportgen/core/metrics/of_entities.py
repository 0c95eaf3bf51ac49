"""The metrics of whole entities, each of which is a usual metric of the cases that data/entities.py makes."""

from dataclasses import dataclass

from reportgen.core.metrics.definition import PERCENTAGE, Metric, Unit
from reportgen.core.metrics.label_kinds import Share
from reportgen.core.metrics.shares import F1, PRECISION, RECALL
from reportgen.core.result import ENTITY_PREFIX
from reportgen.core.tasks.task import Family


@dataclass(frozen=True, kw_only=True, eq=False)
class OfEntities(Metric):
    share: Share
    """Its figure for one type. For all types, that share's micro average."""
    family: Family = "entities"
    unit: Unit = PERCENTAGE
    most: float = 1.0

    @property
    def has_per_class_form(self) -> bool:
        return True


def _of_entities(share: Share, why_undefined: str) -> OfEntities:
    return OfEntities(
        id=ENTITY_PREFIX + share.id,
        template=f"entities/{share.id}",
        share=share,
        why_undefined=why_undefined,
        watched_in_classes=ENTITY_PREFIX + share.watched_in_classes,
        withholding=share.withholding,
    )


ENTITY_PRECISION = _of_entities(PRECISION, "no_entity_marked")
ENTITY_RECALL = _of_entities(RECALL, "no_entities")
ENTITY_F1 = _of_entities(F1, "no_entities")
