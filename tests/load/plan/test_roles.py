"""Which column is taken for what."""

import pytest

from reportgen.load.plan.headers import input_options
from reportgen.load.plan.read_plan import Evidence, Role
from reportgen.load.plan.request import input_request
from reportgen.load.plan.resolve import resolve
from reportgen.load.sources.opening import opened_file
from reportgen.settings import Settings
from tests.load.forms import TOOLS
from tests.support import of_text, values, write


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


def left_out_scores(result):
    return [column for note in result.reading.notes if note.id == "scores_left_out" for column in note.facts["columns"]]


@pytest.mark.parametrize(
    ("text", "settings", "auc", "left_out"),
    [
        ("y_true,oof_p_late,ocr_confidence\n1,.9,.2\n0,.1,.3\n", {}, 1, ["ocr_confidence"]),
        ("y_true,y_pred,ocr_confidence\n1,1,.9\n0,0,.6\n0,0,.95\n", {}, None, ["ocr_confidence"]),
        ("y_true,xgb_pred,xgb_confidence\n1,1,.9\n0,0,.6\n0,0,.95\n", {}, 1, []),
        ("y,a_p_1,a_pred,b_p_1,b_pred\n1,.9,1,.1,0\n0,.2,0,.8,1\n", {"prediction": "a_pred"}, 1, ["b_p_1"]),
        ("y,a_pred,b_prob_1,b_pred\n1,1,.1,0\n0,0,.8,1\n", {"prediction": "a_pred"}, None, ["b_prob_1"]),
        ("y_true,猫的概率,狗的概率\n猫,.9,.1\n狗,.2,.8\n", {}, 1, []),
        ("y_true,属于猫,属于狗\n猫,.9,.1\n狗,.2,.8\n", {}, 1, []),
        ("真实标签,阳性概率\n阳性,.9\n阴性,.2\n", {}, 1, []),
        ("label,real,fake\nreal,.9,.1\nfake,.2,.8\nfake,.3,.7\n", {}, 1, []),
    ],
)
def test_the_models_own_score_is_taken_and_any_other_is_mentioned(text, settings, auc, left_out):
    result = of_text(text, **settings)
    assert (values(result.metrics).get("roc_auc"), left_out_scores(result)) == (auc, left_out)


@pytest.mark.parametrize(
    "header",
    [
        "clase_real,predicción,probabilidad",
        "Valor Verdadeiro,Previsão,probabilidade_1",
        "VÉRITÉ,classe_prédite,probabilité de 1",
        "tatsächliche Klasse,Modellvorhersage,Ausfallwahrscheinlichkeit",
        "diagnostico_real,diagnostico_predicho,probabilidad_1",
        "Istwert,Prognosewert,Wahrscheinlichkeit_1",
    ],
)
def test_names_in_other_languages(header):
    metrics = of_text(f"{header}\n0,0,.2\n1,0,.4\n0,0,.45\n1,1,.9\n").metrics
    assert (metrics["recall"].value, metrics["roc_auc"].value) == (0.5, 0.75)


def test_predicted_indicators_can_be_turned_off():
    text = "true_a,true_b,pred_a,pred_b,prob_a,prob_b\n1,1,0,0,.9,.8\n0,1,1,0,.1,.7\n"
    assert of_text(text, prediction="none").metrics["micro_recall"].value == 1
