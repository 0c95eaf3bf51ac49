"""The full simulation, as the tables in docs/statistics.md. `make simulate` runs it."""

import sys
from multiprocessing import Pool
from statistics import fmean, median

from reportgen.core.metrics.catalogue import metric_named
from tests.simulation import clusters, decisions, periods
from tests.simulation.scenarios import SCENARIOS, simulate

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
CLUSTER_RUNS = RUNS // 4
WIDEST = 1.25
BY_CHANCE = decisions.BY_CHANCE | periods.BY_CHANCE
PAIRED = [(50, 0.5, 2), (100, 0.5, 4.5), (1000, 0.04, 3), (3000, 0.3, 1.5)]
FAMILIES = {
    "proportions": "accuracy subset_accuracy precision recall specificity npv false_positive_rate false_negative_rate",
    "F1, F-beta": "f1 f_beta",
    "balanced accuracy, MCC, kappa": "balanced_accuracy mcc kappa",
    "likelihood ratios": "positive_likelihood_ratio negative_likelihood_ratio",
    "at another prevalence": "precision_at_prevalence npv_at_prevalence",
    "log loss, Brier, top-k": "log_loss brier top_2_accuracy top_5_accuracy",
}


def family(metric):
    named = next((name for name, members in FAMILIES.items() if metric in members.split()), None)
    prefix = metric.partition("_")[0]
    return named or (f"{prefix} averages" if prefix in ("macro", "weighted", "micro", "samples") else metric)


def is_faulty(scenario, metric, record):
    """Where cases are ample, an interval must also be given every time, and be little wider than it need be."""
    if not record:
        return scenario.ample
    is_too_wide = record.width > WIDEST and metric != "ece"
    return not record.holds or (scenario.ample and (record.withheld > 0 or is_too_wide))


def of_scenario(place):
    return simulate(SCENARIOS[place], RUNS // SCENARIOS[place].cost)


def by_chance(name):
    once, cost = BY_CHANCE[name]
    return decisions.rate(once, RUNS // cost), RUNS // cost


def cluster_coverage(design):
    return clusters.coverage(design, CLUSTER_RUNS)


def cluster_alarms(design):
    return clusters.false_falls(design, CLUSTER_RUNS), clusters.false_weak_groups(design, RUNS)


def cluster_family(figure):
    if figure.startswith("change in"):
        return "paired changes"
    return family(figure) if metric_named(figure).needs_scores else "figures from counts"


def report_cluster_coverage(results):
    """Prints the table, and returns the failures."""
    rows, failures = {}, []
    for design, records in zip(clusters.DESIGNS, results, strict=True):
        for figure, one in records.items():
            rows.setdefault(cluster_family(figure), []).append((design, one))
            failures += [] if one.holds else [f"{figure}, {design}: {one}"]
    print("\n| In clusters | Mean coverage | Lowest | Where | Median width |\n| --- | ---: | ---: | --- | ---: |")
    for name, own in rows.items():
        design, worst = min(own, key=lambda pair: pair[1].coverage)
        mean, width = fmean(one.coverage for _, one in own), median(one.width for _, one in own)
        print(f"| {name} | {mean:.1%} | {worst.coverage:.1%} | {design} | {width:.2f} |")
    return failures


def report_cluster_alarms(results):
    """Prints the table, and returns the failures."""
    failures = []
    print("\n| Clusters, with nothing to find | `regression` | Weak group or segment |\n| --- | ---: | ---: |")
    for design, (falls, weak) in zip(clusters.ALARM_DESIGNS, results, strict=True):
        print(f"| {design} | {falls:.1%} | {weak:.1%} |")
        failures += [f"false alarms, {design}"] if max(falls, weak) > 0.05 else []
    return failures


def report_equal_models(results):
    """Prints the table, and returns the failures."""
    failures = []
    print("\n| Equal models | One called the clear best | A given one among the tied |\n| --- | ---: | ---: |")
    for (count, size, classes), (best, behind) in zip(decisions.EQUAL_MODELS, results, strict=True):
        print(f"| {count}, on {size:,} cases of {classes} classes | {best:.1%} | {1 - behind:.1%} |")
        failures += [f"{count} equal models"] if max(best, behind) > 0.05 else []
    return failures


def report_moves():
    """Prints the lines, and returns the failures."""
    for name, once in periods.PLANTED.items():
        print(f"Decline found, {name}: {decisions.rate(once, RUNS // 4):.1%}")
    records = {move: periods.psi_coverage(*move, RUNS) for move in periods.MOVES}
    print(f"Lowest coverage of PSI: {min(one.coverage for one in records.values()):.1%}")
    return [f"psi, {move}: {one}" for move, one in records.items() if not one.holds]


def main():
    with Pool() as pool:
        results = pool.map(of_scenario, range(len(SCENARIOS)), 1)
        paired = pool.starmap(decisions.paired_coverage, [(*own, RUNS) for own in PAIRED], 1)
        chances = pool.map(by_chance, BY_CHANCE, 1)
        in_clusters = pool.map(cluster_coverage, clusters.DESIGNS, 1)
        alarms = pool.map(cluster_alarms, clusters.ALARM_DESIGNS, 1)
        equals = pool.starmap(decisions.equal_models, [(*own, RUNS) for own in decisions.EQUAL_MODELS], 1)
    rows, failures = {}, []
    for scenario, records in zip(SCENARIOS, results, strict=True):
        for metric, one in records.items():
            rows.setdefault(family(metric), []).append((scenario, one))
            failures += [f"{metric}, {scenario.name}: {one}"] if is_faulty(scenario, metric, one) else []
    print(
        "| Interval | Lowest coverage | Where | Widest, ample cells | Withheld, all scenarios |\n| --- | ---: "
        "| --- | ---: | ---: |"
    )
    for name, own in rows.items():
        scenario, worst = min(((s, one) for s, one in own if one), key=lambda pair: pair[1].coverage)
        widest = max(one.width for s, one in own if one and s.ample)
        withheld = sum(one.withheld if one else 1 for _, one in own) / len(own)
        print(f"| {name} | {worst.coverage:.1%} | {scenario.name} | {widest:.2f} | {withheld:.1%} |")
    print("\n| Paired changes | Lowest coverage | Of |\n| --- | ---: | --- |")
    for (size, prevalence, _), records in zip(PAIRED, paired, strict=True):
        metric, worst = min(((m, one) for m, one in records.items() if one), key=lambda pair: pair[1].coverage)
        print(f"| {size:,} cases, {prevalence:.0%} prevalence | {worst.coverage:.1%} | {metric} |")
        failures += [f"paired {m}, {size} cases: {one}" for m, one in records.items() if one and not one.holds]
    print("\n| Raised with nothing to find | Share of reports | Runs |\n| --- | ---: | ---: |")
    for name, (share, runs) in zip(BY_CHANCE, chances, strict=True):
        print(f"| {name} | {share:.1%} | {runs:,} |")
        failures += [name] if share > 0.05 else []
    print(f"\nPlanted segment found: {decisions.rate(decisions.planted_segment_found, RUNS):.1%}")
    failures += report_moves()
    failures += report_equal_models(equals) + report_cluster_coverage(in_clusters) + report_cluster_alarms(alarms)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
