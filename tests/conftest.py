import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("repeatable")


DATA = os.environ.get("HOTTERMS_DATA", str(Path(__file__).parents[2] / "shared"))
"""The folder of real data, which is no part of the project. Empty says that there is none."""
NO_DATA = "There is no folder of real data. HOTTERMS_DATA can name one."


@pytest.fixture(scope="session")
def data():
    if not (DATA and Path(DATA).is_dir()):
        pytest.skip(NO_DATA)
    return Path(DATA)


@pytest.fixture
def corpora(data):
    return data / "corpora"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """Under HOTTERMS_TEST_ALL a skip is a failure, but for want of real data that is declared absent."""
    report = yield
    if report.skipped and os.environ.get("HOTTERMS_TEST_ALL") and (DATA or NO_DATA not in str(report.longrepr)):
        report.outcome, report.longrepr = "failed", f"Skipped under HOTTERMS_TEST_ALL: {report.longrepr[-1]}"
    return report
