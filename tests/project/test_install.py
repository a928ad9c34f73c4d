import json
import re
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.dashboard import browser_tab, dashboard
from tests.support.helpers import DATA, ROOT, SAMPLES

pytestmark = pytest.mark.install


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, ROOT, check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_one_package_and_every_sample_file(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"memlens"}
    samples = (path.relative_to(ROOT).as_posix() for path in SAMPLES.rglob("*") if path.is_file())
    assert {f"memlens/{path}" for path in samples} <= names


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_outside_the_checkout(source, wheel, tmp_path, monkeypatch):
    monkeypatch.delenv("MEMLENS_ANALYSIS")
    run(sys.executable, "-m", "venv", tmp_path / "venv", check=True)
    programs = tmp_path / "venv" / "bin"
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    installed = run(programs / "pip", "install", "--no-compile", package, cwd=tmp_path)
    assert installed.returncode == 0, installed.stderr

    memlens, backup = programs / "memlens", DATA / "hermes" / "hermes-backup.zip"
    run(memlens, "import", backup, "--name", "mine", cwd=tmp_path, check=True)
    [scenario] = tmp_path.glob("venv/**/memlens/sample_exports/hermes/scenarios/*-every-copy.yaml")
    result = run(memlens, "eval", scenario, "--export", "mine", "--json", cwd=tmp_path)
    assert (result.returncode, json.loads(result.stdout)[0]["verdict"]) == (0, "propagated")

    serve = [memlens, "serve", "--no-browser", "--port"]
    with (
        (printed := tmp_path / "printed.txt").open("w") as output,
        dashboard(serve, tmp_path, output=output) as port,
        browser_tab(port, let_in=False) as (page, outside),
    ):
        [address] = re.findall(r"http://\S+", printed.read_text())
        page.goto(address)
        page.goto("/import")
        page.get_by_text("Muse", exact=True).locator("visible=true").click()
        page.get_by_role("button", name="Open the Muse sample").click()
        page.get_by_role("link", name="was corrected, but 4 copies survive").click()
        expect(page.locator("mark")).to_contain_text("I live in Bergen")
        assert outside == []
