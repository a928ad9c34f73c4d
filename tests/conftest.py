import os
import time
from itertools import count

import numpy as np
import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

import memlens
from memlens.cli import main
from memlens.judging.choice import USUAL
from memlens.judging.local_models import obstacle
from memlens.judging.models.reader import Reader
from memlens.reading import masking
from memlens.ui.frame import work
from tests.support.helpers import ROOT, SAMPLES, write_files

# A bare `pytest` takes the main path through each layer, and every vendor through the contract.
# These go deeper, and run in .ci/run, or when they are named.
SLOW = (
    "analysis/test_clutter.py::test_a",
    "analysis/test_clutter.py::test_two",
    "analysis/test_clutter.py::test_what",
    "analysis/test_dead_paths.py",
    "analysis/test_not_saved.py",
    "analysis/test_planted_faults.py",
    "analysis/test_where_it_came_from.py",
    "cli/test_tidy.py::test_a",
    "context/test_sessions.py",
    "eval/test_answerers.py::test_the_built_in_model",
    "eval/test_hard_corrections.py",
    "eval/test_live.py",
    "eval/test_memory_check_edges.py",
    "eval/test_runs.py",
    "eval/test_second_opinion.py",
    "eval/test_settling.py",
    "eval/test_suite.py",
    "eval/test_variants.py",
    "fixing/test_downloads.py",
    "fixing/test_plan.py",
    "fixing/test_tidying.py",
    "fixing/test_true_facts_survive.py",
    "fixing/test_undo.py",
    "fixing/test_writing.py::test_a_killed_fix",
    "fixing/test_writing.py::test_a_power_cut",
    "importing/test_interruptions.py",
    "loaders/",
    "project/test_generated_inputs.py",
    "project/test_secrets_everywhere.py",
    "project/test_speed_benchmark.py",
    "reports/test_checkup.py",
    "reports/test_compare.py",
    "reports/test_diff.py",
    "reports/test_subjects.py::test_the_pages",
    "review/test_guide.py",
    "review/test_removal.py",
    "ui/eval/",
    "ui/frame/test_long_work.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if config.args_source == config.ArgsSource.TESTPATHS:
        for item in items:
            if item.nodeid.removeprefix("tests/").startswith(SLOW):
                item.add_marker(pytest.mark.slow)


def set_zone(name):
    os.environ["TZ"] = name
    getattr(time, "tzset", lambda: None)()


def pytest_configure():
    set_zone("UTC")


@pytest.fixture
def in_new_york():
    if not hasattr(time, "tzset"):
        pytest.skip("This system's zone cannot be set.")
    set_zone("EST5EDT,M3.2.0,M11.1.0")
    yield
    set_zone("UTC")


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMLENS_HOME", str(tmp_path_factory.mktemp("shared-home")))
        patch.setenv("MEMLENS_ANALYSIS", "words")
        for maker in ("OPENAI", "ANTHROPIC"):
            patch.delenv(f"{maker}_API_KEY", raising=False)
            patch.delenv(f"{maker}_BASE_URL", raising=False)
        yield


@pytest.fixture(scope="session")
def reader_answers():
    """The reader gives one pair the same scores in any batch, so a test run asks it only once."""
    known, classify = {}, Reader.classify

    def once(reader, pairs, pulse):
        new = [pair for pair in pairs if pair not in known]
        known.update(zip(new, classify(reader, new, pulse), strict=True))
        return np.array([known[pair] for pair in pairs])

    return once


@pytest.fixture
def models(monkeypatch, reader_answers):
    """Judge with the local models. A test that asks for this is marked `model`."""
    monkeypatch.setenv("MEMLENS_ANALYSIS", "models")
    monkeypatch.setattr(Reader, "classify", reader_answers)
    assert obstacle(USUAL) is None


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMLENS_HOME", str(tmp_path / "memlens-home"))
    return tmp_path / "memlens-home"


@pytest.fixture(autouse=True)
def same_masks(monkeypatch):
    """A data folder's key is random, and a test must meet the same masks on every run."""
    numbers = count()
    monkeypatch.setattr(masking, "token_hex", lambda: f"key {next(numbers)}")


@pytest.fixture(autouse=True)
def patient_pages(monkeypatch):
    """AppTest has no timers, so a page under test waits for its long work."""
    monkeypatch.setattr(work, "PATIENCE_SECONDS", 300)


@pytest.fixture
def folder(tmp_path):
    """Write files into a new folder."""
    numbers = count()
    return lambda files: write_files(tmp_path / f"export-{next(numbers)}", files)


@pytest.fixture
def load(folder):
    return lambda files: memlens.load(folder(files))


@pytest.fixture
def cli():
    return lambda *arguments: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False
    )


@pytest.fixture(scope="session")
def hermes(session_home):
    return memlens.load(SAMPLES / "hermes")


@pytest.fixture(scope="session")
def hermes_with_models(session_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEMLENS_ANALYSIS", "models")
        return memlens.load(SAMPLES / "hermes")


@pytest.fixture(scope="session")
def muse(session_home):
    return memlens.load(SAMPLES / "muse")


@pytest.fixture
def visit(tmp_path):
    script = tmp_path / "dashboard.py"
    script.write_text("from memlens.ui.frame.navigation import main\nmain()\n")

    def open_page(name, tab=None, **parameters):
        app = AppTest.from_file(script, default_timeout=60).run()
        app.query_params.update(parameters | ({f"{name}-tab": tab} if tab else {}))
        app.switch_page(str(ROOT / "pages" / f"{name}_page.py")).run()
        assert not app.exception
        return app

    return open_page
