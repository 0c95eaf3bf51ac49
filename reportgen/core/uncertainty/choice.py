"""Which methods suit a set of cases."""

from reportgen.core.data.cases import Cases
from reportgen.core.uncertainty.interface import Uncertainty
from reportgen.core.uncertainty.rows.independent import IndependentRows


def uncertainty_of(cases: Cases) -> Uncertainty:
    if cases.cluster_count == cases.mass.cases:
        return IndependentRows(cases)
    from reportgen.core.uncertainty.clusters.clustered import ClusteredRows

    return ClusteredRows(cases)
