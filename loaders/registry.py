"""The loaders: one from each vendor's folder here, and each that another package registers."""

import pkgutil
import sys
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from memlens.vendor.fixing import Fixing
from memlens.vendor.loader import Layout, Loader

ENTRY_POINT_GROUP = "memlens.loaders"


@cache
def loaders() -> tuple[Loader, ...]:
    """In the order in which they read."""
    accepted: list[Loader] = []
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if loader := getattr(import_module(f"{__package__}.{module.name}"), "LOADER", None):
            accepted.append(_checked(loader, accepted))
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            accepted.append(_checked(entry.load(), accepted))
        # Another package's fault must not stop memlens from reading everything else.
        except Exception as error:
            print(f"Warning: the loader “{entry.name}” was left out: {error}", file=sys.stderr)
    return tuple(sorted(accepted, key=lambda loader: loader.order))


def layouts() -> dict[str, Layout]:
    """By name, in the order of their titles."""
    every = [layout for loader in loaders() for layout in loader.layouts]
    every.sort(key=lambda layout: layout.title.lower())
    return {layout.name: layout for layout in every}


def loader_of(layout: Layout) -> Loader:
    return next(loader for loader in loaders() if layout in loader.layouts)


def layout_title(name: str) -> str:
    """The name itself for a layout whose package has been uninstalled."""
    return layouts()[name].title if name in layouts() else name


def fixing_of(name: str) -> Fixing:
    """A layout whose package has been uninstalled is never edited, as its syntax is unknown."""
    if layout := layouts().get(name):
        return layout.fixing
    return Fixing(syntax=None) if name else Fixing()


def _checked(loader: object, others: list[Loader]) -> Loader:
    if not isinstance(loader, Loader) or not loader.layouts:
        raise TypeError("it is not a memlens.loaders.Loader with a layout")
    taken = {layout.name for other in others for layout in other.layouts}
    for layout in loader.layouts:
        if layout.name in taken:
            raise ValueError(f"the layout name “{layout.name}” is taken")
        if layout.live and layout.live.name != layout.name:
            raise ValueError(f"the live target of “{layout.name}” must have that name too")
    return loader
