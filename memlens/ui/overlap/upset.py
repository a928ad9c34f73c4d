"""An UpSet plot: a row for each view, and a column for each set of views that share statements."""

from memlens.language.sentences import count, listed
from memlens.reports.overlap import Overlap
from memlens.ui.widgets.markup import Html, box
from memlens.ui.widgets.picture import measured, target

MOST_COLUMNS = 20


def upset(overlap: Overlap, cell: frozenset[str], view: str | None, marked: frozenset[str]) -> Html:
    """`cell` or `view` is what was clicked, and `marked` is where the open statement is kept."""
    every = overlap.shared
    shared = every[:MOST_COLUMNS]
    # The open statement's column is always drawn.
    if marked in every[MOST_COLUMNS:]:
        shared[-1] = marked
    names = [
        target(
            "view" + " marked" * (name in marked),
            ["in", name],
            box("", name),
            is_chosen=name == view,
            hint=f"Everything in {name}",
        )
        for name in overlap.views
    ]
    own = [_only_here(overlap, name, cell == {name}) for name in overlap.views]
    most = max((len(overlap.cells[views]) for views in shared), default=1)
    columns = [_column(overlap, views, most, views == cell, views == marked) for views in shared]
    if len(shared) < len(every):
        title = f"Shared: {len(shared)} of {len(every):,} combinations"
    else:
        title = "In several places" if shared else "Nothing is shared"
    parts = (
        box("side", "", box("top", "Kept in"), *names),
        box("side", "", box("top", "Only here"), *own),
        box("sets", "", box("over", title), *columns),
    )
    return measured("upset scroll", {"rows": len(names)}, *parts)


def _only_here(overlap: Overlap, view: str, is_chosen: bool) -> Html:
    alone, whole = len(overlap.only_in(view)), overlap.views[view]
    figure = box("of", "", box("alone", f"{alone:,}"), box("", f" of {whole:,}"))
    hint = f"Only in {view}: {count(alone, 'statement')}"
    bar = measured("share", {"share": alone / whole})
    return target("own", ["cell", view], bar, figure, is_chosen=is_chosen, hint=hint)


def _column(
    overlap: Overlap, views: frozenset[str], most: int, is_chosen: bool, is_marked: bool
) -> Html:
    number, names = len(overlap.cells[views]), [name for name in overlap.views if name in views]
    rows = [row for row, name in enumerate(overlap.views) if name in views]
    figure = f"{number / 1000:.0f}k" if number >= 1000 else str(number)
    bar = box("top", "", box("", figure), measured("rise", {"share": number / most}))
    dots = [box("dot on" if name in views else "dot") for name in overlap.views]
    line = measured("join", {"first": rows[0], "last": rows[-1]})
    hint = f"In {listed(names)}: {count(number, 'statement')}"
    classes = "set marked" if is_marked else "set"
    return target(classes, ["cell", *names], bar, *dots, line, is_chosen=is_chosen, hint=hint)
