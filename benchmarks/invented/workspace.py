"""An OpenClaw home: one very long memory file, daily notes, topic notes and transcripts."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from .prose import InventedFact, Prose

_LAST_DAY = datetime(2026, 12, 1, 9, tzinfo=UTC)
_STATEMENTS_A_FILE = 25
# Five times the default, so that far more is standing than in most workspaces.
_BUDGETS = {"bootstrapMaxChars": 100_000, "bootstrapTotalMaxChars": 300_000}


def write_workspace(folder: Path, statements: int, seed: int, changed: float = 0.0) -> None:
    """Writes the home. `changed` is the share of statements that differ from the seed's own."""
    writer = _Writer(seed, changed)
    files = max(10, statements // _STATEMENTS_A_FILE)
    sessions, topics = files // 10, files * 15 // 100
    days = files - sessions - topics - 3
    sizes = {"MEMORY.md": statements * 3 // 10, "USER.md": statements // 200}
    notes = [f"memory/{(_LAST_DAY - timedelta(days=n)).date()}.md" for n in range(days)]
    notes += [f"memory/topics/{writer.prose.words(1)}-{n}.md" for n in range(topics)]
    each, extra = divmod(statements - sum(sizes.values()), len(notes))
    sizes = {name: each + (n < extra) for n, name in enumerate(notes)} | sizes
    for name, size in sizes.items():
        _write(folder / "workspace" / name, writer.markdown(Path(name).stem, size))
    for number in range(sessions):
        start = _LAST_DAY - timedelta(days=days - number * days // sessions)
        name = f"{number:08x}-0000-4000-8000-000000000000"
        _write(folder / f"agents/main/sessions/{name}.jsonl", writer.transcript(name, start))
    _write(folder / "openclaw.json", json.dumps({"agents": {"defaults": _BUDGETS}}))


class _Writer:
    def __init__(self, seed: int, changed: float) -> None:
        self.prose = Prose(seed)
        # Edits draw on their own stream, so that all the rest stays as it was.
        self._edits = Prose(f"edits {seed}")
        self._changed = changed
        self._facts: list[InventedFact] = [self.prose.fact()]

    def markdown(self, title: str, statements: int) -> str:
        lines = [f"# {title}"]
        for number in range(statements):
            if number % 12 == 0:
                lines.append(f"\n## {self.prose.words(2).title()}\n")
            text = self._statement()
            if self._edits.random.random() < self._changed:
                text = self._edits.fact().stated
            subject, _, rest = text.partition(" ")
            lines.append(f"- **{subject}** {rest}" if number % 4 == 0 else f"- {text}")
        return "\n".join(lines) + "\n"

    def transcript(self, name: str, start: datetime) -> str:
        chance = self.prose.random
        events = [{"type": "session", "version": 3, "id": name, "timestamp": start.isoformat()}]
        for number in range(100):
            role = "assistant" if number % 2 else "user"
            text = self.prose.paragraphs(chance.randint(1, 8 if number % 2 else 2))
            if role == "user" and chance.random() < 0.6:
                text = f"{chance.choice(self._facts).said} {text}"
            events.append(
                {
                    "type": "message",
                    "id": f"{name[:8]}{number:03}",
                    "parentId": f"{name[:8]}{number - 1:03}" if number else None,
                    "timestamp": (start + timedelta(seconds=30 * number)).isoformat(),
                    "message": {"role": role, "content": [{"type": "text", "text": text}]},
                }
            )
        return "".join(json.dumps(event) + "\n" for event in events)

    def _statement(self) -> str:
        """A statement, mostly new. 4% are one sentence, 10% other copies and 2% conflicts."""
        draw, earlier = self.prose.random.random(), self.prose.random.choice(self._facts)
        if draw < 0.04:
            return self._facts[0].stated
        if draw < 0.14:
            return earlier.stated if draw < 0.09 else earlier.reworded
        if draw < 0.16:
            return earlier.contradicted
        self._facts.append(self.prose.fact())
        return self._facts[-1].stated


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
