"""Tagged tokens, in each form that they are saved in, as whole entities."""

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import astuple
from pytest import approx

import reportgen
from tests.core import oracles
from tests.support import of_text, refusal, values, write

TYPES = ["PER", "LOC", "WORK-OF-ART"]
POSITIONS = {"BIO": "BI", "IOB1": "BI", "BIOES": "BIES"}


def entity(scheme, kind, length, follows_its_type):
    positions = ["I"] * length
    if scheme != "IOB1" or follows_its_type:
        positions[0] = "B"
    if scheme == "BIOES":
        positions[-1] = "E" if length > 1 else "S"
    return [f"{position}-{kind}" for position in positions]


def sentence(random, scheme):
    tags = []
    for kind in random.choice(["O", "O", *TYPES], random.integers(1, 8)).tolist():
        follows_its_type = bool(tags) and tags[-1].endswith(kind)
        tags += ["O"] if kind == "O" else entity(scheme, kind, random.integers(1, 4), follows_its_type)
    return tags


def tagged(scheme="BIO", seed=0, wrong=0.2):
    """A wrong tag is any tag, so that many answers are ill-formed, and one type is never true."""
    random = np.random.default_rng(seed)
    truth = [sentence(random, scheme) for _ in range(80)]
    every = ["O", *(f"{position}-{kind}" for position in POSITIONS[scheme] for kind in [*TYPES, "MISC"])]
    return truth, [[str(random.choice(every)) if random.random() < wrong else tag for tag in tags] for tags in truth]


def conll(*columns, line="word {} {}\n"):
    return "\n".join("".join(map(line.format, *tags)) for tags in zip(*columns, strict=True))


def lists(truth, said, name="sentence_id"):
    return pd.DataFrame({name: range(len(truth)), "gold": truth, "pred": said})


def tokens(truth, said, name="sentence_id"):
    return lists(truth, said, name).explode(["gold", "pred"], ignore_index=True)


def saved(frame, name="in.csv"):
    return write(frame.to_csv(index=False), name)


def named_once(truth, said):
    frame = tokens(truth, said, "Sentence #")
    return saved(frame.assign(**{"Sentence #": frame["Sentence #"].drop_duplicates()}))


def conll_2003(truth, said):
    return "-DOCSTART- -X- -X- O O\n\n" + conll(truth, said, line='" NNP B-NP {} {}\n')


def assert_seqevals(result, truth, said):
    expected = oracles.of_entities(truth, said)
    assert {name: result.metrics[name].value for name in expected} == approx(expected)


FORMS = {
    "CoNLL": lambda *tags: write(conll(*tags), "in.conll"),
    "a row for each token": tokens,
    "lists": lists,
}
SAVED_FORMS = {
    "CoNLL-2003": lambda *tags: write(conll_2003(*tags), "in.conll"),
    "named .txt": lambda *tags: write(conll_2003(*tags), "in.txt"),
    "tabs, CRLF and a BOM": lambda *tags: write("\ufeff" + conll_2003(*tags).replace(" ", "\t").replace("\n", "\r\n"), "in.tsv"),
    "only -DOCSTART- between": lambda *tags: write(conll(*tags).replace("\n\n", "\n-DOCSTART- O O\n"), "in.conll"),
    "comments, and # as a token": lambda *tags: write(conll(*tags, line="# {} {}\n").replace("\n\n", "\n\n# id 7\tdomain=en\n# text = Vitamin O\n"), "in.conll"),
    "a header in another order": lambda truth, said: write("word\tpred\tgold\n" + conll(said, truth, line="New York\t{}\t{}\n"), "in.tsv"),
    "a sentence named in its first row": named_once,
    "sentences under a plain id": lambda *tags: tokens(*tags, "id"),
    "lists as Python prints them": lambda *tags: saved(lists(*tags)),
    "JSON Lines": lambda *tags: write(lists(*tags, "id").to_json(orient="records", lines=True), "in.jsonl"),
    "underscores": lambda *tags: tokens(*tags).replace("-", "_", regex=True),
}  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scheme", POSITIONS)
def test_figures_are_seqevals_overall_and_by_type(scheme, form, seed):
    truth, said = tagged(scheme, seed)
    result = reportgen.evaluate(FORMS[form](truth, said)).result
    assert_seqevals(result, truth, said)
    by_type = oracles.of_entity_types(truth, said)
    assert result.per_entity.keys() == by_type.keys()
    for name, expected in by_type.items():  # seqeval gives 0 for 0/0.
        assert {metric: value or 0 for metric, value in values(result.per_entity[name]).items()} == approx(expected)
    assert (result.primary, result.clusters.count) == ("entity_f1", len(truth))


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_files_as_people_save_them(form):
    truth, said = tagged("IOB1")  # Here an entity runs on wherever the end of a sentence is overlooked.
    result = reportgen.evaluate(SAVED_FORMS[form](truth, said)).result
    assert_seqevals(result, truth, said)
    assert (result.cases, result.clusters.count) == (sum(map(len, truth)), len(truth))


def test_lists_are_taken_as_seqeval_takes_them():
    truth, said = tagged()
    assert_seqevals(reportgen.evaluate(y_true=truth, y_pred=said).result, truth, said)


def test_a_model_that_marks_nothing_finds_nothing():
    truth, _ = tagged()
    metrics = reportgen.evaluate(saved(lists(truth, [["O"] * len(tags) for tags in truth]))).metrics
    assert (metrics["entity_recall"].value, metrics["entity_precision"].value) == (0, None)


def test_the_four_kinds_of_mistake():
    sentences = {
        "B-PER I-PER O": "B-PER I-PER O",
        "O B-PER": "O O",
        "B-PER O B-PER": "B-LOC O B-LOC",
        "B-LOC I-LOC I-LOC": "B-LOC O B-LOC",
        "O B-LOC": "B-PER I-PER",
        "O O O": "B-ORG I-ORG O",
    }
    truth, said = ([text.split() for text in side] for side in (sentences, sentences.values()))
    entities = reportgen.evaluate(y_true=truth, y_pred=said).result.entities
    # Missed, wrong type, wrong boundary and invented.
    kinds = {name: astuple(own) for name, own in entities.mistakes.items()}
    assert kinds == {"PER": (1, 2, 0, 0), "LOC": (0, 0, 2, 0), "ORG": (0, 0, 0, 1)}
    assert {name: own.fn for name, own in entities.counts.items()} == {"PER": 3, "LOC": 2, "ORG": 0}


def test_a_truth_file_gives_the_order_and_the_sentences():
    truth, said = tagged("IOB1")
    frame = tokens(truth, said).rename_axis("id").reset_index()
    answers = saved(frame[["id", "pred"]].sample(frac=1, random_state=0))
    result = reportgen.evaluate(answers, truth_file=saved(frame.drop(columns="pred"), "t.csv")).result
    assert_seqevals(result, truth, said)


def test_truth_and_answers_in_two_conll_files():
    truth, said = tagged("IOB1")
    truths = write(conll(truth, line="word NNP B-NP {}\n"), "t.txt")
    assert_seqevals(of_text(conll(said, line="word {}\n"), "in.txt", truth_file=truths), truth, said)


@pytest.mark.parametrize("where", ["column", "file", "shuffled answers"])
def test_a_baseline_is_compared_on_entities(where):
    (truth, said), (_, old) = tagged("IOB1", wrong=0.05), tagged("IOB1", wrong=0.3)
    frame, old_frame = (tokens(truth, tags).rename_axis("id").reset_index() for tags in (said, old))
    settings = {
        "column": {"baseline_prediction": "old"},
        "file": {"baseline": saved(old_frame, "old.csv")},
        "shuffled answers": {
            "baseline": saved(old_frame[["id", "pred"]].sample(frac=1, random_state=0), "answers.csv")
        },
    }[where]
    comparison = reportgen.evaluate(frame.assign(old=old_frame.pred), **settings).result.comparison
    change = comparison.metrics["entity_f1"]
    assert [change.new, change.old] == approx([oracles.of_entities(truth, tags)["entity_f1"] for tags in (said, old)])
    assert comparison.outcome == "better"


def test_a_baseline_whose_tokens_make_other_entities_is_refused():
    frame = tokens(*tagged("IOB1")).rename_axis("id").reset_index()
    old = saved(frame.drop(columns="sentence_id"), "old.csv")
    assert "other true entities" in refusal(frame.to_csv(index=False), baseline=old)


def test_slices_and_gates_are_of_entities():
    truth, said = tagged()
    frame = lists(truth, said).assign(source=["news", "web"] * 40)
    overall = oracles.of_entities(truth, said)["entity_f1"]
    result = reportgen.evaluate(frame, slice="source", gate=f"entity_f1>={overall + 0.01:.3f}").result
    assert_seqevals(result.slices["source"]["web"], truth[1::2], said[1::2])
    assert (result.gates[0].measured, result.gates[0].met) == (approx(overall), False)


@pytest.mark.parametrize(("scheme", "columns"), [("IOB1", ["sentence_id", "gold", "pred"]), ("BIO", ["gold", "pred"])])
def test_shuffled_tokens_stay_tokens_and_the_report_says_so(scheme, columns):
    result = reportgen.evaluate(tokens(*tagged(scheme))[columns].sample(frac=1, random_state=0)).result
    assert result.task == "multiclass"
    assert "tokens_only" in [note.id for note in result.reading.notes if note.assumed]


@pytest.mark.parametrize("form", FORMS)
def test_a_truth_that_is_no_tag_is_named_and_can_be_left_out(form):
    truth, said = tagged()
    data = FORMS[form](*([["[CLS]", *tags] for tags in side] for side in (truth, said)))
    with pytest.raises(reportgen.InputError) as error:
        reportgen.evaluate(data)
    assert "add --missing '[CLS]'" in error.value.with_flags
    assert_seqevals(reportgen.evaluate(data, missing="[CLS]").result, truth, said)


def test_a_line_without_its_prediction_is_refused():
    text = conll_2003(*tagged())
    assert f"line {text.count(chr(10)) + 1}, lacks a field" in refusal(text + "Rome NNP B-NP B-LOC\n", "in.conll")


@pytest.mark.parametrize("classes", [["A", "B", "AB", "O"], ["B-cell", "T-cell", "S-cell"]])
def test_classes_that_only_look_like_tags(classes):
    assert reportgen.evaluate(y_true=classes * 3, y_pred=classes * 3).result.task == "multiclass"


@pytest.mark.parametrize("said", [["B-PER", "O", "B-LOC", "I-LOC"], ["S-PER", "O", "B-LOC", "E-LOC"]])
def test_answers_in_another_scheme_are_no_second_coding(said):
    truth = [["I-PER", "O", "I-LOC", "I-LOC"], ["I-LOC"], ["I-LOC"]] * 40
    assert reportgen.evaluate(y_true=truth, y_pred=[said, ["B-LOC"], ["B-LOC"]] * 40).metrics["entity_f1"].value == 1


def test_entities_of_one_tag_assume_no_positive_class():
    notes = reportgen.evaluate(y_true=[["O", "I-PER"]] * 9, y_pred=[["O", "I-PER"]] * 9).result.reading.notes
    assert not any(note.assumed for note in notes)


def test_tags_in_lower_case_are_not_judged_as_tokens_in_silence():
    text = "y_true,y_pred\nb-per,b-per\ni-per,o\no,o\nb-per,b-per\n"
    assert "add --rename b-per=B-per --rename i-per=I-per --rename o=O." in refusal(text)
    assert of_text(text, rename=["b-per=B-per", "i-per=I-per", "o=O"]).metrics["entity_recall"].value == 0.5


def test_sentences_need_no_note_about_a_column():
    result = of_text(conll(*tagged()), "in.conll")
    assert result.clusters.noun == "sentence"
    assert "cluster_inferred" not in [note.id for note in result.reading.notes]
