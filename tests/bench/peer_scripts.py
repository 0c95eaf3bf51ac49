"""The same work in each peer. It runs in the peer's own environment: python peer_scripts.py PEER FILE"""

import sys
import time
from pathlib import Path


def evidently(path):
    import pandas as pd
    from evidently import BinaryClassification, DataDefinition, Dataset, MulticlassClassification, Report
    from evidently.presets import ClassificationPreset

    frame = pd.read_csv(path)
    if "score" in frame:
        task = BinaryClassification(target="y_true", prediction_labels="y_pred", prediction_probas="score")
    else:
        scores = {name: name.removeprefix("prob_") for name in frame if name.startswith("prob_")}
        frame = frame.rename(columns=scores).astype({"y_true": str, "y_pred": str})
        task = MulticlassClassification(
            target="y_true", prediction_labels="y_pred", prediction_probas=list(scores.values()) or None
        )
    data = Dataset.from_pandas(frame, data_definition=DataDefinition(classification=[task]))
    Report([ClassificationPreset()]).run(data).save_html("peer.html")


def pycm(path):
    import pandas as pd
    from pycm import ConfusionMatrix

    frame = pd.read_csv(path, usecols=["y_true", "y_pred"])
    ConfusionMatrix(frame.y_true.to_numpy(), frame.y_pred.to_numpy()).save_html("peer")


def nannyml(path):
    import nannyml
    import pandas as pd

    frame = pd.read_csv(path)
    calculator = nannyml.PerformanceCalculator(
        y_true="y_true",
        y_pred="y_pred",
        y_pred_proba="score",
        timestamp_column_name="day",
        chunk_period="M",
        problem_type="classification_binary",
        metrics=["roc_auc", "f1", "precision", "recall", "specificity", "accuracy"],
    )
    calculator.fit(frame[frame.day < "2026-04"]).calculate(frame[frame.day >= "2026-04"]).plot().write_html("peer.html")


def seqeval(path):
    import pandas as pd
    from seqeval.metrics import classification_report

    sentences = pd.read_csv(path).groupby("sentence_id").agg(list)
    Path("peer.html").write_text(classification_report(list(sentences.y_true), list(sentences.y_pred)))


def sklearn(path):
    """The usual cluster bootstrap."""
    import numpy as np
    import pandas as pd
    from sklearn.metrics import f1_score, roc_auc_score

    frame, random = pd.read_csv(path), np.random.default_rng(0)
    members = list(frame.groupby("patient_id").indices.values())
    figures = []
    for _ in range(1000):
        drawn = frame.iloc[np.concatenate([members[one] for one in random.integers(len(members), size=len(members))])]
        figures.append((roc_auc_score(drawn.y_true, drawn.score), f1_score(drawn.y_true, drawn.y_pred)))
    Path("peer.html").write_text(str(np.quantile(figures, [0.025, 0.975], axis=0)))


def timed(work, runs):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(sorted(times)[runs // 2])


def rapidstats(path):
    import polars as pl
    from rapidstats import Bootstrap

    frame = pl.read_csv(path)
    timed(lambda: Bootstrap(iterations=1000, seed=0).confusion_matrix(frame["y_true"], frame["y_pred"]), 3)


def ours(path):
    import pandas as pd

    import reportgen

    frame = pd.read_csv(path)
    timed(lambda: reportgen.evaluate(y_true=frame.y_true, y_pred=frame.y_pred), 3)


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
