"""Which column is taken for what."""

import pytest

from reportgen.load.plan.headers import input_options
from reportgen.load.plan.read_plan import Evidence, Role
from reportgen.load.plan.request import input_request
from reportgen.load.plan.resolve import resolve
from reportgen.load.sources.opening import opened_file
from reportgen.settings import Settings
from tests.load.forms import TOOLS
from tests.support import of_text, write


@pytest.mark.parametrize("tool", TOOLS)
def test_the_usual_tools_need_no_flags(tool):
    metrics = of_text(TOOLS[tool]).metrics
    assert (metrics["accuracy"].value, metrics["roc_auc"].value) == (0.75, 0.75)


def test_weka():
    result = of_text("inst#,actual,predicted,error,prediction\n1,1:a,1:a,,.9\n2,2:b,1:a,+,.7\n3,3:c,3:c,,1\n")
    assert (result.metrics["accuracy"].value, result.scores) == (2 / 3, None)


def test_score_columns_are_found_for_classes_that_come_late_or_never():
    result = of_text("y_true,cat,dog,eel,age\n" + "cat,.7,.2,.1,3\n" * 3000 + "dog,.1,.3,.6,4\n")
    assert (result.classes, result.matrix.cells[-1]) == (["cat", "dog", "eel"], ("dog", "eel", 1))


@pytest.mark.parametrize("column", ["true_class_prob", "prob_true_label", "prob_correct"])
def test_the_probability_of_the_true_class_is_left_out_and_said_to_be(column):
    result = of_text(f"y_true,y_pred,{column}\n1,1,.9\n1,0,.4\n0,0,.95\n")
    assert result.scores is None and "scores_left_out" in [note.id for note in result.reading.notes]


def plan_of(text, **given):
    settings = Settings(**given)
    with opened_file(write(text), "input", input_options(settings)) as source:
        return resolve(source, input_request(settings))


def test_each_role_records_whether_it_was_told_or_guessed():
    text = "id,species,y_pred,part\n1,cat,cat,test\n2,dog,dog,train\n"
    guessed = plan_of(text).roles
    assert (guessed.truth, guessed.split) == (Role("species", Evidence.VALUES), Role("part", Evidence.VALUES))
    assert (guessed.answers.prediction, guessed.id) == (Role("y_pred", Evidence.NAME), Role("id", Evidence.NAME))
    told = plan_of(text, truth="Species").roles
    assert told.truth == Role("species", Evidence.TOLD) and not told.answers.prediction.is_told
