"""How a snapshot was analysed, in words for a person."""

from memlens.store.snapshot import Snapshot


def used_models(snapshot: Snapshot) -> bool:
    return snapshot.manifest.analysed_with == "models"


def how_checked(snapshot: Snapshot) -> str:
    if used_models(snapshot):
        return "Checked by small local models, which can still miss or misjudge a copy."
    return (
        "Checked on words alone, so most copies and conflicts in other words are missed, "
        "and no memory was checked for saying more than you did."
    )


def limits(snapshot: Snapshot) -> list[str]:
    """What the models could not examine."""
    return [row["text"] for row in snapshot.rows("FROM methods WHERE kind = 'limit'")]
