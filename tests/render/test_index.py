from xml.etree import ElementTree

import reportgen
from reportgen.render.index import pages
from tests.support import counts


def entry(name, status, error=None, **digest):
    files = [] if error else [f"{name}.html"]
    return {"name": name, "status": status, "error": error, "files": files, "documents": files, "warnings": []} | digest


def digest(*gates):
    return reportgen.evaluate(counts(40, 10, 5, 45), gate=gates).documents.digest()


def test_the_index_puts_the_worst_first_and_junit_counts_each_gate():
    trend = [{"value": value, "text": f"{value:.0%}"} for value in (0.5, 0.75, 0.6)]
    reports = [
        entry("good", 0, **digest() | {"trend": trend}),
        entry("short", 3, **digest("recall>=0.9", "recall>=0.5")),
        entry("broken", 2, "No <file>."),
    ]
    html, junit = pages(reports, 2, True, None)
    assert "3 in all. Could not be made: 1. Release criteria not met: 1." in html and "No &lt;file&gt;." in html
    for_a_person, table = html.partition("Needs a person")[2].split("<table>")
    assert for_a_person.index("broken") < for_a_person.index("short") and "good" not in for_a_person
    assert table.index(">broken<") < table.index(">short<") < table.index(">good<")
    assert 'points="3.0,27.0 55.0,3.0 107.0,17.4"' in html and "50% to 60% over 3 releases" in html
    suites = ElementTree.fromstring(junit)
    assert [list(suite.attrib.values()) for suite in suites] == [
        ["good", "1", "0", "0"],
        ["short", "3", "1", "0"],
        ["broken", "1", "0", "1"],
    ]
    assert suites.find(".//failure").get("message").startswith("Measured 80.0%; required at least 90%.")
    assert suites.find(".//failure").text == suites.find(".//failure").get("message")
    assert suites.find(".//error").text == "No <file>."


def test_an_unfinished_run_vouches_for_nothing():
    html, _ = pages([entry("one", 1, "Still running.")], 1, False, None)
    assert "vouches for no report" in html and "Not finished" in html and "out of date" not in html
