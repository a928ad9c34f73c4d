"""Times one program in a fresh process. Run as a module, it makes the import that is timed."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

_BROWSABLE = "browsable"


@dataclass(frozen=True, slots=True)
class Timing:
    seconds: float
    gigabytes: float
    # For an import: when it could be browsed, and what the analysis said that it left out.
    browsable: float
    notes: list[str]


def timed(home: Path, *arguments: object) -> Timing:
    """Run Python with these arguments. The time includes starting it."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"MEMLENS_HOME": str(home)}
    # An installed copy has its bytecode.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    start, browsable, notes = time.perf_counter(), 0.0, []
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as program:
        for line in program.stdout or ():
            if line.strip() == _BROWSABLE:
                browsable = time.perf_counter() - start
            else:
                notes.append(line.strip())
        _, status, usage = os.wait4(program.pid, 0)
    if status:
        raise RuntimeError(f"This failed: {' '.join(command)}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Timing(time.perf_counter() - start, peak_bytes / 1e9, browsable, notes)


def timed_import(home: Path, path: Path, name: str, method: str) -> Timing:
    return timed(home, "-m", "benchmarks.timing", path, name, method)


def _import(path: str, name: str, method: str) -> None:
    from memlens.importing.importer import QuickStart, import_paths
    from memlens.reports.method import limits

    quick_start = QuickStart(preview=lambda _: print(_BROWSABLE, flush=True))
    snapshot = import_paths(
        [Path(path)], name, with_models=method == "models", quick_start=quick_start
    )
    if snapshot.manifest.analysed_with != method:
        sys.exit(f"It was not analysed with {method}. {' '.join(limits(snapshot))}")
    for limit in limits(snapshot):
        print(limit)


if __name__ == "__main__":
    _import(*sys.argv[1:])
