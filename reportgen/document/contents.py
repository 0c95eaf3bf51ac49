"""Which sections a report has, and which tables it carries as files."""

from reportgen.core.result import Evaluation
from reportgen.core.tasks.task import task_of
from reportgen.document import limits


def section_names(result: Evaluation) -> list[str]:
    """In order, those after page one that the input supports and the settings allow."""
    has_score_charts = result.scores and (result.scores.curves or result.scores.calibration)
    is_supported: dict[str, object] = {
        "matrix": result.overall,
        "metrics": result.has_truth,
        "classes": result.overall and len(result.classes) > 1 and not task_of(result).is_yes_or_no,
        "scores": any((result.costs, result.prevalence, result.automation, has_score_charts)),
        "comparison": result.comparison or result.trend,
        "periods": result.watch and (result.periods or result.watch.move),
        "weaknesses": any((result.slices, result.examples, result.training, result.folds)),
        "about": result.about.texts.keys() - {"recommendation"},
        "appendix": True,
    }
    if result.contest:
        is_supported = {
            "comparison": True,
            "classes": len(result.classes) > 1 and not task_of(result).is_yes_or_no,
            "scores": result.contest.curves,
            "weaknesses": result.slices,
            "about": is_supported["about"],
            "appendix": True,
        }
    allowed = result.style.sections or is_supported
    return [name for name in is_supported if is_supported[name] and name in allowed]


def has_too_many_classes(result: Evaluation) -> bool:
    return len(result.classes) > limits.CLASSES


def has_too_many_groups(result: Evaluation) -> bool:
    columns = len(result.slices)
    is_cut = any(len(groups) > limits.groups_a_column(columns) for groups in result.slices.values())
    return is_cut or columns > limits.GROUP_COLUMNS


def has_too_many_examples(result: Evaluation) -> bool:
    return len(result.examples) > limits.EXAMPLES


def has_too_many_periods(result: Evaluation) -> bool:
    return len(result.periods) > limits.PERIODS


def class_table(result: Evaluation) -> str:
    return "entities" if result.entities else "classes"


def attached_tables(result: Evaluation) -> list[str]:
    """The tables that a section shows and is too short to print whole."""
    sections = section_names(result)
    is_attached = {
        class_table(result): "classes" in sections and has_too_many_classes(result),
        "matrix": "matrix" in sections and has_too_many_classes(result) and not result.entities,
        "periods": "periods" in sections and has_too_many_periods(result),
        "slices": "weaknesses" in sections and has_too_many_groups(result),
        "examples": "weaknesses" in sections and has_too_many_examples(result),
    }
    return [table for table in is_attached if is_attached[table]]
