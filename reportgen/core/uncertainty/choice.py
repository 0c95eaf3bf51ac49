"""Which methods suit a set of cases. Those for clusters and entities are imported only where they are needed."""

from reportgen.core.data.cases import Cases
from reportgen.core.uncertainty.interface import Uncertainty
from reportgen.core.uncertainty.rows.independent import IndependentRows


def uncertainty_of(cases: Cases) -> Uncertainty:
    if cases.spans is None:
        return _of_rows(cases)
    from reportgen.core.uncertainty.entities import TaggedTokens

    return TaggedTokens(cases, _of_rows)


def _of_rows(cases: Cases) -> Uncertainty:
    if cases.cluster_count == cases.mass.cases:
        return IndependentRows(cases)
    from reportgen.core.uncertainty.clusters.clustered import ClusteredRows

    return ClusteredRows(cases)
