"""Us beside the peers, as the first table in docs/performance.md. `make bench` runs it; it needs Linux."""

import subprocess
import sys
from pathlib import Path

from tests.bench.inputs import FOLDER, binary, class_scores, clustered, dated, generated, labels, models, tokens
from tests.bench.timing import OUT, REPORTGEN, costs, once

PEERS = {
    "evidently": ["evidently==0.7.23", "pandas<3"],
    "pycm": ["pycm", "pandas"],
    "rapidstats": ["rapidstats", "pyarrow"],
    "nannyml": ["nannyml==0.13.1", "statsmodels"],
}
"""Each gets an environment of its own. seqeval and scikit-learn are in ours."""
SCRIPTS = Path(__file__).with_name("peer_scripts.py")
HTML, BOTH = ["-o", "ours.html"], ["-o", "ours.html", "-o", "ours.pdf"]


def peer(name, path):
    if name not in PEERS:
        return [sys.executable, "-W", "ignore", SCRIPTS, name, path]
    home = FOLDER / name
    if not (home / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "-q", *PEERS[name]], check=True)
        (home / "installed").touch()
    return [home / "bin/python", "-W", "ignore", SCRIPTS, name, path]


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def beside(name, path, works, runs=3):
    *ours, theirs = costs(
        *([REPORTGEN, "report", path, *outputs] for outputs in works.values()), peer(name, path), runs=runs
    )
    for (work, outputs), cost in zip(works.items(), ours, strict=True):
        our_size, their_size = ((OUT / file).stat().st_size / 1e6 for file in (outputs[1], "peer.html"))
        ratios = f"{theirs.seconds / cost.seconds:.1f}x", f"{cost.megabytes / theirs.megabytes:.2f}"
        their_page = f", HTML {their_size:.2f} MB" if name in PEERS else ""
        row(work, f"{cost}, HTML {our_size:.2f} MB", f"{name}: {theirs}{their_page}", *ratios)


def ten_models():
    path = generated(models, 10**5, 10)
    ten, one = costs([REPORTGEN, "compare", path, *HTML], [REPORTGEN, "report", path, "--prediction", "pred_0", *HTML])
    row("10 models on 100,000 rows, to HTML", ten, f"our report on one: {one}", f"{one.seconds / ten.seconds:.2f}x", "")


def in_process():
    path = generated(binary, 10**6)
    ours, theirs = (
        float(subprocess.check_output(c)) for c in ([sys.executable, SCRIPTS, "ours", path], peer("rapidstats", path))
    )
    row(
        "label metrics with intervals, 1 million rows, in process",
        f"{ours:.3f} s",
        f"rapidstats: {theirs:.1f} s",
        f"{theirs / ours:.0f}x",
        "",
    )


def batch():
    paths = [generated(labels, 1000 + number, 2) for number in range(40)]
    (OUT / "jobs.toml").write_text(
        "".join(f'[[report]]\ninput = "{path}"\noutput = "{{stem}}.pdf"\n' for path in paths)
    )
    singly = sum(once([REPORTGEN, "report", path, "-o", "ours.pdf"]) for path in paths)
    together, again = costs([REPORTGEN, "batch", "jobs.toml", "--force"], [REPORTGEN, "batch", "jobs.toml"])
    row(
        "a batch of 40 small PDFs", together, f"40 single runs: {singly:.1f} s", f"{singly / together.seconds:.1f}x", ""
    )
    row("the same batch, unchanged", again, "", "", "")


def hundred_million():
    command = [REPORTGEN, "report", generated(binary, 10**8, suffix="parquet"), *HTML]
    for work, cost in zip(
        ("labels", "with scores"), costs([*command, "--score", "none"], command, runs=1), strict=True
    ):
        row(f"100 million rows from Parquet, {work}", cost, "", "", "")


def main():
    row("Work", "reportgen", "Peer", "Faster", "Memory ratio")
    row(*["---"] * 5)
    beside(
        "evidently",
        generated(binary, 10**4),
        {"10,000 binary rows with scores, to HTML": HTML, "the same, to HTML and PDF": BOTH},
    )
    beside("evidently", generated(binary, 10**6), {"1 million such rows, to HTML": HTML})
    beside(
        "pycm",
        generated(binary, 10**7),
        {
            "10 million such rows, to HTML": HTML,
            "the same, labels only as in PyCM": ["-o", "labels.html", "--score", "none"],
        },
    )
    beside("evidently", generated(class_scores, 10**5, 10), {"100,000 rows, 10 classes with scores, to HTML": HTML})
    beside("evidently", generated(labels, 50_000, 1000), {"50,000 rows, 1,000 classes, to HTML and PDF": BOTH})
    beside("nannyml", generated(dated, 10**6), {"1 million rows by month, to HTML": [*HTML, "--time", "day"]})
    beside("seqeval", generated(tokens, 10**6), {"1 million tokens as entities, to HTML": HTML})
    beside("sklearn", generated(clustered, 10**5), {"100,000 rows in 10,000 clusters, to HTML": HTML}, runs=1)
    ten_models()
    in_process()
    batch()
    hundred_million()


if __name__ == "__main__":
    main()
