"""The loaders: each module here that defines LOADER, and each that another package registers."""

import pkgutil
import sys
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from .base import Layout, Loader

ENTRY_POINT_GROUP = "memlens.loaders"


@cache
def loaders() -> tuple[Loader, ...]:
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = (import_module(f"{__package__}.{name}") for name in names)
    found: list[Loader] = [module.LOADER for module in modules if hasattr(module, "LOADER")]
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            found.append(_checked(entry.load(), found))
        # Another package's fault must not stop memlens from reading everything else.
        except Exception as error:
            print(f"Warning: the loader “{entry.name}” was left out: {error}", file=sys.stderr)
    return tuple(sorted(found, key=lambda loader: loader.order))


def layouts() -> dict[str, Layout]:
    """By name, in the order of their titles."""
    every = (layout for loader in loaders() for layout in loader.layouts)
    return {layout.name: layout for layout in sorted(every, key=lambda one: one.title.lower())}


def loader_of(layout: Layout) -> Loader:
    return next(loader for loader in loaders() if layout in loader.layouts)


def layout_title(name: str) -> str:
    """A snapshot can outlive the package that held its loader."""
    return layouts()[name].title if name in layouts() else name


def _checked(loader: object, others: list[Loader]) -> Loader:
    if not isinstance(loader, Loader) or not loader.layouts:
        raise TypeError("it is not a memlens.loaders.Loader with a layout")
    taken = {layout.name for other in others for layout in other.layouts}
    if clash := taken & {layout.name for layout in loader.layouts}:
        raise ValueError(f"the layout name “{clash.pop()}” is taken")
    return loader
