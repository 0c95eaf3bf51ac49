"""What templates see: the result, its classes by display name, and the wording of each metric and finding."""

import heapq
import re
import unicodedata
from collections import Counter
from functools import cached_property
from operator import itemgetter
from typing import Any

from markupsafe import Markup

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Change, Evaluation
from reportgen.core.tasks.task import task_of
from reportgen.render import figures
from reportgen.render.environment import CONTROL, environment, plain

LONGEST_LABEL = 44
SKILL_METRICS = ("recall", "precision", "specificity", "f1", "accuracy", "balanced_accuracy")


def shortened(text: str, most: int = LONGEST_LABEL) -> str:
    """From the middle, as long labels tend to differ at their ends."""
    text = " ".join(CONTROL.sub("\ufffd", text).split())
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def _told_apart(texts: dict[str, str]) -> dict[str, str]:
    """Short names. Those that would look alike are kept longer or, failing that, numbered."""
    uses = Counter(map(shortened, texts.values()))
    names = {
        key: shortened(text, LONGEST_LABEL * (1 if uses[shortened(text)] == 1 else 2)) for key, text in texts.items()
    }
    uses = Counter(names.values())
    return {
        key: name if uses[name] == 1 else f"{shortened(name)} #{place}"
        for place, (key, name) in enumerate(names.items(), 1)
    }


def _isolated(text: str) -> Markup:
    is_right_to_left = not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
    return Markup("<bdi>{}</bdi>").format(text) if is_right_to_left else Markup.escape(text)


def _plural(noun: str) -> str:
    if noun == "person":
        return "people"
    return re.sub(r"(?<=[^aeiouAEIOU-])y$", "ie", noun) + ("es" if re.search(r"(s|x|z|ch|sh)$", noun) else "s")


class View:
    def __init__(self, result: Evaluation, templates: str | None = None) -> None:
        self.result, self._environment = result, environment(templates)
        self._modules: dict[str, Any] = {}
        positive, about, counts = result.positive, result.about, result.counts
        others = [name for name in result.classes if name != positive]
        self._context: dict[str, Any] = {
            "r": result,
            "o": result.overall,
            "c": result.counts[positive] if positive else None,
            "pos": positive and self.label(positive),
            "neg": self.label(others[0]) if positive and len(others) == 1 else None,
            "unit": about.unit,
            "units": about.units or _plural(about.unit),
            "decimals": figures.DECIMALS,
            "sections": self.sections,
            "charts": self.charts,
            "skill_metrics": self._skill_metrics,
            "by_size": sorted(
                (name for name in result.classes if counts[name].actual), key=lambda name: -counts[name].actual
            ),
            "by_share_found": lambda: sorted(
                (name for name in result.weakest if counts[name].actual),
                key=lambda name: counts[name].tp / counts[name].actual,
            ),
            "confusions": lambda most: heapq.nlargest(
                most, (c for c in result.matrix.cells if c[1] not in (c[0], None)), itemgetter(2)
            ),
            "class_changes": self._class_changes,
            "label": self.label,
            "name": self.name,
            "group_name": self.group,
            "short": lambda text, most=LONGEST_LABEL: _isolated(shortened(text, most)),
            "metric": self.metric,
            "finding": lambda finding: self._module(f"findings/{finding.id}.html", f=finding.facts),
        }
        for name in ("say", "notes", "verdicts", "ui"):
            self._context[name] = self._module(f"{name}.html")

    @cached_property
    def _names(self) -> dict[str, str]:
        return _told_apart({label: self.result.about.names.get(label, label) for label in self.result.classes})

    @cached_property
    def _groups(self) -> dict[str, dict[str, str]]:
        return {column: _told_apart({value: value for value in own}) for column, own in self.result.slices.items()}

    def group(self, column: str, value: str) -> Markup:
        return _isolated(self._groups[column].get(value) or shortened(value))

    def _class_changes(self) -> list[tuple[str, Change]]:
        comparison = self.result.comparison
        assert comparison
        metric = comparison.class_metric
        return [(label, own[metric]) for label, own in comparison.per_class.items() if metric in own]

    def name(self, label: str) -> Markup:
        return _isolated(self._names.get(label) or shortened(label))

    def label(self, label: str) -> Markup:
        """In quotes, so that a class named 0 or <=50K reads as a name in any sentence."""
        return Markup("“{}”").format(self.name(label))

    def _module(self, template: str, key: str = "", **more: Any) -> Any:
        if template + key not in self._modules:
            self._modules[template + key] = self._environment.get_template(template).make_module(self._context | more)
        return self._modules[template + key]

    def metric(self, metric: str) -> Any:
        definition, estimate = metric_named(metric), self.result.metrics.get(metric)
        base = definition.base.id if definition.base else None
        path = f"metrics/{definition.template}.html"
        return self._module(path, metric, id=metric, base=base, rank=definition.rank, e=estimate)

    @cached_property
    def sections(self) -> list[str]:
        """Those that the input supports and the settings allow."""
        result = self.result
        supported = {
            "matrix": result.overall,
            "metrics": True,
            "classes": result.overall and len(result.classes) > 1,
            "scores": result.costs
            or result.prevalence
            or (result.scores and (result.scores.curves or result.scores.calibration)),
            "comparison": result.comparison or result.trend,
            "weaknesses": result.slices or result.examples or result.training or result.folds,
            "about": result.about.texts.keys() - {"recommendation"},
            "appendix": True,
        }
        return [name for name, has in supported.items() if has and name in (result.style.sections or supported)]

    @cached_property
    def _skill_metrics(self) -> list[str]:
        result = self.result
        wanted = SKILL_METRICS if task_of(result).is_yes_or_no else (*result.headline, "macro_precision")
        known = {
            metric: result.metrics.get(metric)
            for metric in wanted
            if metric not in figures.DECIMALS and "rate" not in metric
        }
        return [
            metric
            for metric, e in known.items()
            if e and e.no_skill is not None and metric not in ("ece", "hamming_loss")
        ]

    @cached_property
    def charts(self) -> list[str]:
        result, scores = self.result, self.result.scores
        wanted = {
            "metrics": ["skill"] * bool(result.overall and self._skill_metrics),
            "matrix": ["overview"] * bool(result.overview) + ["class_spread"] * (len(result.classes) > 20),
            "scores": ["roc", "precision_recall"] * bool(scores and scores.curves)
            + ["distribution", "trade_off", "gain"] * bool(scores and scores.histogram)
            + ["reliability"] * bool(scores and scores.calibration),
            "comparison": ["trend"] * bool(result.trend),
        }
        return [chart for section in self.sections for chart in wanted.get(section, [])]

    def chart_words(self) -> dict[str, Any]:
        result = self.result
        return {key: str(words) for key, words in self._module("chart_words.html").words.items()} | {
            "skill": {metric: plain(self.metric(metric).title) for metric in self._skill_metrics},
            "trend": {metric: plain(self.metric(metric).title) for metric in result.headline},
            "bin_counts": [figures.brief(one.cases) for one in (result.scores.calibration if result.scores else [])],
            "decimals": list(figures.DECIMALS),
        }

    def render(self, template: str, **more: Any) -> str:
        return self._environment.get_template(template).render(self._context | more)
