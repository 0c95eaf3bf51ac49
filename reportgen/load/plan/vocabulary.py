"""The one table of names: what the words in a column's name, and the values of a split column, usually mean."""

import re
import unicodedata
from functools import lru_cache
from itertools import product
from typing import NamedTuple

ROLE_WORDS = {
    "score": "score scores prob probs proba probas probability probabilities confidence confidences conf "
    "logit logits logprob logprobs",
    "prediction": "pred preds predict predicted prediction predictions ypred yhat hat estimate guess",
    "truth": "true truth actual actuals target targets gold obs observed reference references "
    "ytrue groundtruth gt expected",
    "label": "label labels class classes",
}
"""In order of precedence. A `label` column fills whichever of truth and prediction is vacant."""
OTHER_LANGUAGES = {
    "score": "probabilidad probabilidades probabilidade probabilite probabilites wahrscheinlichkeit puntuacion "
    "puntaje pontuacao confianza confianca confiance konfidenz 概率 置信度 得分",
    "prediction": "prediccion predicciones predicho predicha pronostico previsao previsoes previsto prevista "
    "predicao predicoes predito predita predit predite predits predites prevu prevue prevision "
    "vorhersage vorhersagen vorhergesagt vorhergesagte vorhergesagter vorhergesagtes prognose prognostiziert "
    "prognostizierte 预测",
    "truth": "real reales reais verdad verdadero verdadera verdade verdadeiro verdadeira observado observada "
    "esperado esperada objetivo alvo gabarito reel reelle reels reelles vrai vraie verite observe observee attendu "
    "attendue cible wahr wahre wahrer wahres wahrheit grundwahrheit tatsachlich tatsachliche tatsachlicher "
    "tatsachliches tatsaechlich tatsaechliche tatsaechlicher echt echte ist ziel 真实 实际",
    "label": "etiqueta etiquetas clase rotulo classe etiquette klasse 标签 类别",
}
"""Spanish, Portuguese, French, German and Chinese, without accents."""
_NEED_A_PLAIN_NAME = {"real", "reel", "observe", "ist", "ziel", *OTHER_LANGUAGES["label"].split()}
"""These also name features, as in real_estate and Altersklasse."""
_FILLERS = {"y", "p", "ground", "de", "da", "do", "du", "la", "valor", "valeur", "wert", "的", "为", "值"}
WHOLE_NAMES = {"y": "truth", "y test": "truth", "y val": "truth", "p": "score"}
PROBABILITY_WORDS = {"prob", "probs", "proba", "probas", "probability", "probabilities"}
PROBABILITY_WORDS |= {"probabilidad", "probabilidade", "probabilite", "wahrscheinlichkeit", "概率"}
CONFIDENCE_WORDS = {"confidence", "conf", "confianza", "confianca", "confiance", "konfidenz", "置信度"}
LOGIT_WORDS = {"logit", "logits", "raw"}
_OF_ANY_MODEL = {"model", "classifier", "clf", "llm", "ai", "ml", "top", "max", "1", "answer", "output", "softmax"}
_VAGUE = {"outcome", "result", "response", "answer", "value", "column", "col", "id", "idx", "index", "test", "val", "v"}
COUNT_NAMES = {"count", "counts", "cnt", "count star", "count 1", "freq", "frequency", "n", "cases"}
LESSER_COUNT_NAMES = {"size", "total", "num", "len", "support", "0"}
"""Taken only in a table that holds nothing else, since they also name features."""
ID_WORDS = {"id", "uid", "uuid", "guid"}
_CLUSTER_NOUNS = "patient participant speaker user customer household document sentence question conversation session"
_CLUSTER_NOUNS_BEFORE_ID = "subject person client student author item prompt problem task video slide study recording"
"""On its own, each of these is as often a topic or a text."""
_SHORT_NOUNS = {"doc": "document", "sent": "sentence", "subj": "subject", "pat": "patient", "spk": "speaker"}
_NUMBERING = {*ID_WORDS, "no", "nr", "num", "number", "idx", "index", "key", "code"}
_OTHER_TRAINING = "entrenamiento treino treinamento entrainement apprentissage 训练 训练集"
_OTHER_TEST = "prueba teste 测试 测试集"
_OTHER_VALIDATION = "validacion validacao validierung 验证 验证集"
TRAINING = {"train", "training", "fit", "in sample", *_OTHER_TRAINING.split()}
HELD_OUT = (
    (
        *("test", "testing", "holdout", "hold out", "held out", "heldout", "out of sample", "out of time", "oot"),
        *_OTHER_TEST.split(),
    ),
    ("validation", "validate", "valid", "val", "dev", "eval", *_OTHER_VALIDATION.split()),
)
"""The first kind is preferred."""
SPLIT_VALUES = TRAINING.union(*HELD_OUT)
SPLIT_NAMES = {"split", "data split", "partition", "subset", "set"}
_AROUND_A_FLAG = (
    "is in was for of from to on used use seen part belongs included set data dataset split subset partition "
    "sample row case example flag mask indicator ind fold"
)
DOUBTFUL_FLAGS = {"test", "valid", "is valid", "training", "prueba", "teste", "测试"}
"""As often a medical test, a well-formed answer or a person's training as a split."""

_ENGLISH = {role: set(text.split()) for role, text in ROLE_WORDS.items()}
_ROLES = {role: _ENGLISH[role].union(text.split()) for role, text in OTHER_LANGUAGES.items()}
_KNOWN_WORDS = _FILLERS.union(*_ROLES.values())
_PART_OF_A_COMPOUND = re.compile(
    r"(wahrscheinlichkeit|vorhersagen?|prognose|klasse|wert\Z|(?<=train)set|(?<=test)set|(?<=training)s(?=set)"
    r"|概率|置信度|得分|预测|真实|实际|标签|类别|的|为|值)"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_AFFIX = "|".join(
    sorted({"y", "p", "x", "raw", "ground", *set().union(*_ENGLISH.values())}, key=lambda word: (-len(word), word))
)
_PREFIX = re.compile(rf"\.?(?i:{_AFFIX})(?:: |[ _.:=(\[]|(?=[-\d])|(?<=[a-z])(?=[A-Z]))")
_LONG_PREFIX = re.compile(rf"(?i:.*?[ _.](?:{ROLE_WORDS['score'].replace(' ', '|')}|p)[ _.]|p ?\([^=)]*=)")
_SUFFIX = re.compile(rf"(?:[)\]]|[ _.](?i:{_AFFIX}))\Z")


def _without_accents(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))


def words(name: str) -> list[str]:
    whole_words = _WORD.findall(_without_accents(name))
    return [part for word in whole_words for part in _PART_OF_A_COMPOUND.split(word.casefold()) if part]


def phrase(name: str) -> str:
    return " ".join(words(name))


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    """The key of ROLE_WORDS that a name suggests, if any."""
    name_words = words(name)
    telling_words = set(name_words) if is_plain(name) else set(name_words) - _NEED_A_PLAIN_NAME
    telling_words |= {"real", "reel"}.intersection(name_words[-1:])  # As an adjective, it follows its noun.
    for role, role_words in _ROLES.items():
        if role_words & telling_words:
            return role
    return WHOLE_NAMES.get(" ".join(name_words))


def is_plain(name: str) -> bool:
    """Made of our words alone: true_label is, and true_positive is not."""
    return not own_words(name)


def own_words(name: str) -> set[str]:
    """What a name says besides its role, such as whose it is: xgb in xgb_pred."""
    return set(words(name)) - _KNOWN_WORDS


def says_what_it_holds(name: str) -> bool:
    """churned and is_fraud do. y_test, label_id, outcome and column_1 do not."""
    return not is_index(name) and any(word not in _VAGUE and not word.isdigit() for word in own_words(name))


def cluster_noun(name: str) -> str | None:
    """What a column such as patient_id or speaker counts. document_type is no such name."""
    noun, *rest = words(re.sub(r"(?i)(?<=[a-z]{3})id\Z", " id", name)) or [""]
    if noun in _NUMBERING and rest:  # As in id_patient.
        noun, rest = rest[0], [noun, *rest[1:]]
    if not _NUMBERING.issuperset(rest):
        return None
    if rest and (noun in _SHORT_NOUNS or noun in _CLUSTER_NOUNS_BEFORE_ID.split()):
        return _SHORT_NOUNS.get(noun, noun)
    return noun if noun in _CLUSTER_NOUNS.split() else None


def is_english(name: str) -> bool:
    return phrase(name) in WHOLE_NAMES or any(english.intersection(words(name)) for english in _ENGLISH.values())


def says_confidence(name: str) -> bool:
    return not CONFIDENCE_WORDS.isdisjoint(words(name)[-2:]) or phrase(name).endswith("prediction score")


def is_the_models(name: str, prediction: str | None) -> bool:
    """model_confidence is, and so is xgb_confidence beside xgb_pred. ocr_confidence may be a feature."""
    return own_words(name) <= _OF_ANY_MODEL | own_words(prediction or "")


def is_index(name: str) -> bool:
    """A column of row names, as pandas and R save it."""
    return name.startswith("Unnamed: ") or name in ("index", "__index_level_0__")


class Affixed(NamedTuple):
    """A name read as a class between two affixes, as in prob_cat, cat_score or p1."""

    prefix: str
    stem: str
    suffix: str


def _prefix_ends(name: str) -> list[int]:
    ends = [0]
    match = _LONG_PREFIX.match(name) or _PREFIX.match(name)
    while match:
        ends.append(match.end())
        match = _PREFIX.match(name, match.end())
    return ends


def _suffix_starts(name: str) -> list[int]:
    starts = [len(name)]
    while match := _SUFFIX.search(name, 0, starts[-1]):
        starts.append(match.start())
    return starts


def affixed(name: str) -> list[Affixed]:
    """Each way to read a name, the longest stem first."""
    spans = product(_prefix_ends(name), _suffix_starts(name))
    readings = [Affixed(name[:start], name[start:end], name[end:]) for start, end in spans if start < end]
    return sorted(readings, key=lambda reading: -len(reading.stem))


def flag_meaning(name: str) -> tuple[str, str] | None:
    """The kinds of row that no and yes stand for, in a column such as in_test_set. test_result is no such name."""
    is_a_kind = phrase(name).removeprefix("is ") in SPLIT_VALUES
    around = ["is"] if is_a_kind else _AROUND_A_FLAG.split()
    telling = [word for word in words(name) if word not in around]
    kind = " ".join(word for word in telling if word not in ("not", "non"))
    if kind not in SPLIT_VALUES - {"fit"}:
        return None
    no, yes = ("test", "train") if kind in TRAINING else ("train", kind)
    return (no, yes) if kind == " ".join(telling) else (yes, no)


def split_kind(text: str) -> str:
    """`Training set`, `X_train` and SPSS's `1_Training` say no more than their one telling word."""
    return " ".join(word for word in words(re.sub(r"^\d_", "", text)) if word not in ("set", "data", "split", "x"))
