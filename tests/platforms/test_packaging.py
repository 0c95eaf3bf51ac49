import os
import subprocess
import sys
import zipfile
from pathlib import Path

import docx

from tests.support import ROOT, SAMPLES, pdf_pages, run


def test_a_wheel_built_from_the_sdist_writes_a_pdf_and_a_word_file_outside_the_checkout():
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT], check=True, capture_output=True
    )
    with zipfile.ZipFile(next(Path("dist").glob("*.whl"))) as wheel:
        wheel.extractall("site")
    Path("site/reportgen/version.py").write_text('__version__ = "from-the-wheel"')
    done = run("report", SAMPLES / "virus.csv", "-o", "r.pdf", "-o", "r.docx", env=os.environ | {"PYTHONPATH": "site"})
    assert done.returncode == 0, done.stderr
    assert "reportgen from-the-wheel" in pdf_pages("r.pdf")[-1]
    assert "reportgen from-the-wheel" in docx.Document("r.docx").element.xml
    assert Path("site/reportgen/py.typed").exists()
