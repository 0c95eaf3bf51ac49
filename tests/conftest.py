import logging

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_unexpected_log(request, caplog):
    yield
    if "expects_log" not in request.keywords:
        assert [
            r.getMessage()
            for r in caplog.get_records("call")
            if r.levelno >= logging.WARNING and "matplotlib" not in r.name
        ] == []
