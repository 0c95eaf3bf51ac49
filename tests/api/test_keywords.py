"""From Python, a message names keywords and not flags."""

import pickle

import pytest

import reportgen
from reportgen.errors import flag
from reportgen.keywords import with_keywords
from tests.support import of_text


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        ("If so, add --count n; if not, add --count none.", "If so, add count='n'; if not, add count='none'."),
        ("Add --id or --show with a column's name.", "Add id= or show= with a column's name."),
        ("--threshold needs a score (--score).", "threshold= needs a score (score=)."),
        ("Then add --split model --held-out 0.5.", "Then add split='model', held_out='0.5'."),
        ("Add --rename=-1=0 --rename 'a b=c' to it.", "Add rename={'-1': '0', 'a b': 'c'} to it."),
        ("Add --classes a,b, or --exact-labels if so.", "Add classes=['a', 'b'], or exact_labels=True if so."),
        ("Or add --score a --score b.", "Or add score=['a', 'b']."),
        ("The model's 'x --truth y' isn't in --id.csv.", "The model's 'x --truth y' isn't in --id.csv."),
        ('It has "it\'s --id", a--id and --wait.', 'It has "it\'s --id", a--id and --wait.'),
    ],
)
def test_flags_become_keywords_and_users_text_stays(message, reworded):
    assert with_keywords(message) == reworded


@pytest.mark.parametrize("column", ["my col", "it's", "a --id b", "no.", "-1", "预测", "a\\", "or", 'a"b'])
def test_any_value_survives(column):
    assert with_keywords(f"So add {flag('truth', column)}; or not.") == f"So add truth={column!r}; or not."


def test_an_error_has_both_wordings_also_in_another_process():
    with pytest.raises(reportgen.InputError) as raised:
        of_text("sex,prediction\n0,1\n1,0\n")
    error = pickle.loads(pickle.dumps(raised.value))
    assert "add truth='sex'" in str(error) and "--" not in str(error)
    assert "add --truth sex" in error.with_flags
