"""The HTML's script, in a real browser."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import reportgen
from tests.support import write

HOSTILE = "</script><img src=x onerror=alert(1)>"
QUIET = ("headless", "disable-gpu", "disable-background-networking", "disable-component-update", "disable-sync")


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in (
        *QUIET,
        "disable-dev-shm-usage",
        *(["no-sandbox"] if hasattr(os, "geteuid") and not os.geteuid() else []),
    ):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


@pytest.fixture
def opened(browser):
    def open_report(report):
        browser.get(report.save("r.html")[0].absolute().as_uri())
        return browser

    yield open_report
    assert browser.get_log("browser") == []


def scored():
    random = np.random.default_rng(0)
    truth = random.random(3000) < 0.3
    scores = np.clip(0.35 + 0.3 * truth + 0.2 * random.normal(size=3000), 0, 1).round(3)
    return pd.DataFrame({"y_true": truth * 1, "score": scores, "shop": random.integers(60, size=3000)})


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def tab_to(browser, selector):
    for _ in range(40):
        press(browser, Keys.TAB)
        if browser.execute_script("return document.activeElement.matches(arguments[0])", selector):
            return
    pytest.fail(f"the keyboard does not reach {selector}")


def texts(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.firstChild.textContent)"
    return browser.execute_script(script, selector)


def test_the_keyboard_moves_the_threshold_and_the_counts_follow(opened):
    frame = scored()
    browser = opened(reportgen.evaluate(frame, threshold=0.437))
    tab_to(browser, ".slider input")
    seen = []
    for keys in ([Keys.NULL], [Keys.RIGHT], [Keys.LEFT] * 9, [Keys.HOME], [Keys.END]):
        press(browser, *keys)
        threshold, *counts = (float(text.replace(",", "")) for text in texts(browser, ".slider b"))
        flagged, truly = frame.score >= threshold, frame.y_true == 1
        assert counts == [sum(flagged & truly), sum(~flagged & truly), sum(flagged & ~truly)]
        seen.append(threshold)
    assert seen[:2] == [0.437, 0.44] and seen[2] < 0.4 and seen[3:] == [0, 1]
    assert browser.switch_to.active_element.get_attribute("aria-valuetext").startswith("1; Found ")


def test_every_class_can_be_sorted_and_filtered_by_keyboard(opened):
    names = [HOSTILE, *(f"c{number}" for number in range(1, 150))]
    rows = [(name, name, 10 * place + 1) for place, name in enumerate(names)] + [("c1", "stray", 5)]
    browser = opened(reportgen.evaluate(pd.DataFrame(rows, columns=["y_true", "y_pred", "count"])))
    tab_to(browser, ".whole summary")
    press(browser, Keys.ENTER, Keys.TAB, "C14")
    assert sorted(texts(browser, ".whole tbody th")) == ["c14", *(f"c14{digit}" for digit in range(10))]
    press(browser, "x")
    assert browser.find_element(By.CSS_SELECTOR, ".whole [role=status]").text == "No name contains that."
    press(browser, *[Keys.BACKSPACE] * 4)
    tab_to(browser, ".whole th:nth-child(2) button")
    press(browser, Keys.ENTER)
    assert texts(browser, ".whole tbody th")[:3] == ["stray", HOSTILE, "c1"]
    press(browser, Keys.SPACE)
    assert texts(browser, ".whole td:nth-child(2)")[:2] == ["1,491", "1,481"]
    tab_to(browser, ".whole .rest")
    press(browser, Keys.ENTER)
    assert len(texts(browser, ".whole tbody th")) == 151
    for first in ("c1", "c149"):  # A class without a recall comes last both ways.
        browser.find_element(By.CSS_SELECTOR, ".whole th:nth-child(5) button").click()
        assert texts(browser, ".whole tbody th")[::150] == [first, "stray"]


def test_every_group_is_there_though_the_printed_table_is_cut(opened):
    report = reportgen.evaluate(scored(), slice="shop", bins=0)
    browser = opened(report)
    browser.find_element(By.CSS_SELECTOR, ".whole summary").click()
    browser.find_element(By.CSS_SELECTOR, ".whole th:nth-child(2) button").click()
    assert texts(browser, ".whole tbody th + th") == [str(shop) for shop in range(60)]
    assert texts(browser, ".whole th + td") == [str(group.cases) for group in report.slices["shop"].values()]


def test_without_script_no_dead_control_shows(browser, opened):
    report = reportgen.evaluate(scored(), slice="shop")
    whole = opened(report).find_element(By.TAG_NAME, "main").text
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        plain = opened(report).find_element(By.TAG_NAME, "main").text
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert "Try another threshold" in whole and "Sort and filter" in whole
    assert "Try another" not in plain and "Sort and" not in plain and "Thresholds worth considering" in plain


def test_the_script_runs_in_a_notebooks_frame(browser):
    write(f'<meta charset="utf-8">{reportgen.evaluate(scored())._repr_html_()}', "notebook.html")
    browser.get(Path("notebook.html").absolute().as_uri())
    browser.switch_to.frame(0)
    assert texts(browser, ".slider b")[0] == "0.5"
    browser.switch_to.default_content()
