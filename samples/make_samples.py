"""Writes the sample inputs. Run it from anywhere: python samples/make_samples.py"""

from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.special import expit
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

HERE = Path(__file__).parent


def save(name, columns):
    pd.DataFrame(columns).to_csv(HERE / name, index=False, float_format="%.4g")


def teaching_cases():
    save(
        "virus.csv",
        {
            "y_true": ["infected", "infected", "healthy", "healthy"],
            "y_pred": ["infected", "healthy", "infected", "healthy"],
            "count": [20, 10, 20, 950],
        },
    )
    save("five_in_100.csv", {"y_true": ["ill"] * 5 + ["well"] * 95, "y_pred": ["ill"] + ["well"] * 99})
    (HERE / "animals.csv").write_text("Actual,cat,dog,monkey\ncat,172,24,4\ndog,31,163,6\nmonkey,5,3,92\n")


def breast_cancer():
    data = datasets.load_breast_cancer()
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    model = make_pipeline(StandardScaler(), LogisticRegression())
    scores = cross_val_predict(model, data.data, data.target, cv=folds, method="predict_proba")
    fold = np.zeros(len(scores), int)
    for number, (_, rows) in enumerate(folds.split(data.data, data.target), 1):
        fold[rows] = number
    save("breast_cancer.csv", {"truth": data.target_names[data.target], "prob_malignant": scores[:, 0], "fold": fold})


def digits():
    data = datasets.load_digits()
    train, test, known, truth = train_test_split(data.data / 16, data.target, test_size=0.6, random_state=0)
    scores = LogisticRegression(C=0.3, max_iter=1000).fit(train, known).predict_proba(test)
    files = [f"digits/{number}.png" for number in range(len(truth))]
    columns = {"label": truth, "predicted": scores.argmax(1)} | {f"prob_{d}": scores[:, d] for d in range(10)}
    save("digits.csv", columns | {"file": files})
    (HERE / "digits").mkdir(exist_ok=True)
    for row in np.flatnonzero(scores.argmax(1) != truth):
        picture = Image.fromarray((255 * (1 - test[row].reshape(8, 8))).astype(np.uint8))
        picture.resize((64, 64), Image.Resampling.NEAREST).save(HERE / files[row], optimize=True)


def loans():
    """Invented applicants, and three real models fitted to them. None can see what drives brokers' young clients."""
    random, size = np.random.default_rng(3), 9000
    age = random.integers(19, 76, size)
    region = random.choice(["North", "South", "East", "West", "Islands"], size, p=[0.3, 0.3, 0.2, 0.196, 0.004])
    channel = random.choice(["branch", "online", "broker", ""], size, p=[0.4, 0.35, 0.22, 0.03])
    debt, history, savings, hidden = random.normal(size=(4, size))
    seen = 1.5 * debt - 1.3 * history + 1.3 * debt * savings
    risk = np.where((channel == "broker") & (age < 42), 0.3 * seen + 2.2 * hidden + 0.6, seen)
    defaulted = (random.random(size) < expit(1.4 * risk - 3.4)).astype(int)
    features, is_training = np.column_stack([debt, history, savings]), np.arange(size) < 4000
    models = {
        1: (LogisticRegression(), features[:, :1], 0.3),
        2: (LogisticRegression(), features, 0.35),
        3: (HistGradientBoostingClassifier(max_iter=70, learning_rate=0.07, random_state=0), features, 0.22),
    }
    for release, (model, inputs, threshold) in models.items():
        scores = model.fit(inputs[is_training], defaulted[is_training]).predict_proba(inputs)[:, 1]
        table = pd.DataFrame(
            {
                "loan_id": [f"L{number:04}" for number in range(size)],
                "split": np.where(is_training, "train", "test"),
                "region": region,
                "channel": channel,
                "age": age,
                "actual": defaulted,
                "predicted": (scores >= threshold).astype(int),
                "prob_1": scores,
            }
        )
        save(f"loans/release-{release}.csv", table if release == 3 else table[~is_training])


def topics():
    random, size = np.random.default_rng(4), 1200
    names = np.array(["billing", "refund", "delivery", "damaged", "login", "privacy", "praise", "cancellation"])
    mood = random.normal(size=(size, 1))
    truly = random.random((size, 8)) < expit(np.linspace(-0.9, -3, 8) + 0.6 * mood)
    skill = np.array([4.5, 3.8, 4.6, 3.6, 5, 1.8, 4.2, 3.5])
    scores = expit(truly * skill - 2.7 + 0.5 * random.normal(size=(size, 1)) + 1.4 * random.normal(size=(size, 8)))
    cells = {
        name: ["|".join(names[row]) for row in marked]
        for name, marked in (("true", truly), ("predicted", scores >= 0.5))
    }
    save("topics.csv", cells | {f"prob_{name}": scores[:, place].round(3) for place, name in enumerate(names)})


def many_classes(file, names, each):
    random, classes = np.random.default_rng(len(names)), len(names)
    truth = np.repeat(np.arange(classes), each)
    is_right = random.random(len(truth)) < random.beta(8, 2, classes)[truth]
    said = np.where(is_right, truth, (truth + random.choice([-2, -1, 1, 1, 1, classes // 3], len(truth))) % classes)
    rows = pd.DataFrame({"truth": np.array(names)[truth], "prediction": np.array(names)[said]})
    save(file, rows.value_counts().sort_index().reset_index())


def scans():
    """A patient's images share one truth, and most of what makes them hard to read."""
    random, patients = np.random.default_rng(6), 600
    patient = np.repeat(np.arange(patients), random.integers(2, 9, patients))
    is_ill = (random.random(patients) < 0.3)[patient]
    evidence = 4.4 * is_ill - 2.4 + 1.5 * random.normal(size=patients)[patient] + 0.7 * random.normal(size=len(patient))
    scores = expit(evidence).round(3)
    save(
        "scans.csv",
        {
            "patient_id": [f"P{number:03}" for number in patient],
            "truth": np.where(is_ill, "pneumonia", "clear"),
            "prediction": np.where(scores >= 0.5, "pneumonia", "clear"),
            "prob_pneumonia": scores,
        },
    )


NAMES = {
    "PER": "Mara Velden,Tomas Orrin,Ines Calloway,Yusuf Brandt,Lena,Okoro,Priya van Doren,Hale",
    "ORG": "Norvale Bank,Quillon,Harbour Light Trust,Tessaly Motors,Brightmoor Council,Ondra,Kestwick United",
    "LOC": "Port Selwyn,Eastmere,Lake Orrin,Valdoria,Upper Kestwick,Brightmoor,Sarn",
}
SENTENCES = (
    "PER joined ORG in March .",
    "ORG will open an office in LOC .",
    "On Monday , PER met PER in LOC .",
    "Shares in ORG fell after the news .",
    "Floods closed the road from LOC to LOC .",
    "PER said that the talks would go on .",
    "ORG has agreed to buy ORG .",
    "The vote was put off until Friday .",
)


def tags(kind, length):
    return [f"B-{kind}"] + [f"I-{kind}"] * (length - 1)


def tagged_by_the_model(random, kind, length):
    """Right, missed, of another type, or cut short. Organisations are the hardest."""
    if random.random() > {"PER": 0.06, "ORG": 0.24, "LOC": 0.12}[kind]:
        return tags(kind, length)
    mistake = random.integers(3 if length > 1 else 2)
    if mistake == 0:
        return ["O"] * length
    if mistake == 1:
        return tags(random.choice([other for other in NAMES if other != kind]), length)
    return [*tags(kind, length - 1), "O"]


def news():
    random, lines = np.random.default_rng(7), []
    for sentence in random.choice(SENTENCES, 700):
        for word in sentence.split():
            if word in NAMES:
                name = random.choice(NAMES[word].split(",")).split()
                said = tagged_by_the_model(random, word, len(name))
                lines += map(" ".join, zip(name, tags(word, len(name)), said, strict=True))
            else:
                is_invented = word.istitle() and random.random() < 0.06
                lines.append(f"{word} O B-{random.choice(list(NAMES))}" if is_invented else f"{word} O O")
        lines.append("")
    (HERE / "news.conll").write_text("\n".join(lines))


def retinopathy():
    random, size = np.random.default_rng(8), 1500
    truth = random.choice(5, size, p=[0.36, 0.22, 0.22, 0.12, 0.08])
    spread = np.where(random.random(size) < 0.08, 1.6, 0.55)
    said = np.clip(np.rint(0.9 * truth + 0.1 + spread * random.normal(size=size)), 0, 4).astype(int)
    save("retinopathy.csv", {"true_grade": truth, "predicted_grade": said})


def readers():
    """A network and three people. All find the same images hard, and the network also those from a portable machine."""
    random, size = np.random.default_rng(9), 1400
    is_broken, is_portable = random.random(size) < 0.3, random.random(size) < 0.2
    seen = 3.4 * (is_broken - 0.5) + 0.7 * random.normal(size=size)
    scores = expit(1.6 * (seen + np.where(is_portable, 1.6, 0.35) * random.normal(size=size))).round(3)
    columns = {
        "machine": np.where(is_portable, "portable", "fixed"),
        "truth": np.where(is_broken, "fracture", "intact"),
    }
    columns |= {"network_pred": np.where(scores >= 0.5, "fracture", "intact"), "network_prob": scores}
    for name, noise, caution in (("radiologist", 0.7, 0.3), ("resident", 1.1, -0.2), ("student", 1.6, 0)):
        is_flagged = seen + noise * random.normal(size=size) >= caution
        columns[f"{name}_pred"] = np.where(is_flagged, "fracture", "intact")
    save("readers.csv", columns)


def prompts():
    """Four prompts answer the same tickets, one under another."""
    random, size = np.random.default_rng(10), 900
    names = np.array(["billing", "delivery", "login", "refund", "other"])
    truth, ease = random.choice(5, size, p=[0.3, 0.25, 0.15, 0.2, 0.1]), random.normal(size=size)
    tables = []
    for prompt, skill in (("short", 0.75), ("with rules", 1.1), ("with examples", 1.6), ("step by step", 1.5)):
        is_right = ease + 0.6 * random.normal(size=size) + skill > 0
        said = np.where(is_right, truth, (truth + random.choice([1, 1, 2, 3, 4], size)) % 5)
        columns = {"ticket_id": range(size), "prompt": prompt, "truth": names[truth], "prediction": names[said]}
        tables.append(pd.DataFrame(columns))
    save("prompts.csv", pd.concat(tables))


def monthly():
    """A year of a scorecard. From August a new partner sends applicants whom the points sort badly."""
    random, size = np.random.default_rng(11), 18_000
    day = pd.Timestamp("2026-01-01") + pd.to_timedelta(np.sort(random.integers(365, size=size)), "D")
    is_partner = random.random(size) < np.select([day.month >= 11, day.month >= 8], [0.55, 0.35])
    seen = random.normal(size=size) + 0.9 * is_partner * (day.month >= 11)
    risk = np.where(is_partner, 0.15 * seen + 1.3 * random.normal(size=size) + 0.5, seen)
    defaulted = random.random(size) < expit(2 * risk - 3.2)
    has_arrived = random.random(size) < np.select([day.month == 12, day.month == 11], [0, 0.2 + 0.4 * defaulted], 1)
    columns = {
        "applied": day.date,
        "sex": random.choice(["f", "m"], size),
        "points": np.rint(620 - 60 * seen).astype(int),
    }
    save("monthly.csv", columns | {"defaulted": np.where(has_arrived, defaulted.astype(int).astype(str), "")})


LANGUAGES = (
    "English,Español,Français,Deutsch,Português,Italiano,Polski,Türkçe,Tiếng Việt,Ελληνικά,Русский,Українська,العربية,"
    "עברית,हिन्दी,ไทย,中文,日本語,한국어,Norwegian as it is written in the west of the country (Nynorsk)"
)

if __name__ == "__main__":
    teaching_cases()
    breast_cancer()
    digits()
    loans()
    topics()
    scans()
    news()
    retinopathy()
    readers()
    prompts()
    monthly()
    many_classes("languages.csv", LANGUAGES.split(","), 150)
    many_classes("products.csv", [f"P{number}" for number in range(1000)], 50)
