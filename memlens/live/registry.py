"""The live targets: any command, and those of each loader that has a live.py."""

from functools import cache
from importlib import import_module
from pathlib import Path

from memlens import loaders
from memlens.errors import MemlensError
from memlens.live import command
from memlens.live.scratch import Remote
from memlens.live.target import Target


@cache
def targets() -> dict[str, Target]:
    files = sorted(Path(loaders.__file__).parent.glob("*/live.py"))
    modules = (import_module(f"memlens.loaders.{file.parent.name}.live") for file in files)
    found = [target for module in modules for target in module.TARGETS]
    return {target.name: target for target in (*found, command.TARGET)}


def remove_remote(remote: Remote) -> None:
    if not ((target := targets().get(remote.target)) and target.remove):
        raise MemlensError(f"This memlens cannot reach “{remote.target}”. Delete it there.")
    target.remove(remote.address, remote.name)
