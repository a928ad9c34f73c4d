"""The few messages that Mem0 keeps, and which memory each call produced."""

from bisect import bisect_left
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from urllib.parse import parse_qs

from memlens.language.dates import to_utc
from memlens.reading.collector import Collector
from memlens.reading.decode import as_text
from memlens.records import Message, Speaker

from ..guests import Sender
from ..replies import Row

# One `add` saves its memories and then its messages, which all get one time.
SAME_CALL = timedelta(seconds=30)
# For each scope. Older messages are dropped, even from the middle of a call.
MESSAGES_KEPT = 10
_SPEAKERS: dict[str, Speaker] = {"user": "user", "assistant": "assistant", "tool": "tool"}


def speaker_of(row: Row) -> Speaker:
    return _SPEAKERS.get(as_text(row.get("role")), "system")


class Calls:
    """history.db's messages, as one session for each call to `add`."""

    def __init__(
        self, out: Collector, rows: list[tuple[str, Row]], owners: dict[str, str | None]
    ) -> None:
        self._sessions: dict[str, dict[datetime, str]] = defaultdict(dict)
        self.sent: list[tuple[Message, Sender]] = []
        kept = Counter(as_text(row.get("session_scope")) for _, row in rows)
        oldest: dict[str, str] = {}
        for path, row in rows:
            scope, time = as_text(row.get("session_scope")), to_utc(row.get("created_at"))
            [user, *_] = parse_qs(scope).get("user_id", [""])
            if owners and user not in owners:
                continue
            session = f"{scope} {time:%Y-%m-%d %H:%M:%S.%f}" if time else scope
            oldest[scope] = min(session, oldest.get(scope, session))
            message = out.message(
                path,
                session,
                speaker_of(row),
                as_text(row.get("content")),
                native_id=str(row.get("id")),
                time=time,
                owner=owners.get(user),
            )
            sender = Sender(name=as_text(row.get("name")), network=user)
            self.sent.append((message, sender))
            if time:
                self._sessions[user if owners else ""][time] = session
        # The sessions that may have lost their start.
        self.trimmed = {oldest[scope] for scope in oldest if kept[scope] >= MESSAGES_KEPT}
        self._times = {user: sorted(sessions) for user, sessions in self._sessions.items()}

    def session_of(self, user: str, written: datetime | None) -> str | None:
        """The call that ended just after a memory was written, if its messages are still kept."""
        times = self._times.get(user, [])
        if not written or (index := bisect_left(times, written)) == len(times):
            return None
        return self._sessions[user][times[index]] if times[index] - written <= SAME_CALL else None
