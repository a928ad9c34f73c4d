"""The live targets: those of the layouts, and any command."""

from memlens.errors import MemlensError
from memlens.loaders import layouts
from memlens.vendor.live import command
from memlens.vendor.live.scratch import Remote
from memlens.vendor.live.target import Target


def targets() -> dict[str, Target]:
    own = {name: layout.live for name, layout in layouts().items() if layout.live}
    return own | {command.TARGET.name: command.TARGET}


def remove_remote(remote: Remote) -> None:
    if not ((target := targets().get(remote.target)) and target.remove):
        raise MemlensError(f"This memlens cannot reach “{remote.target}”. Delete it there.")
    target.remove(remote.address, remote.name)
