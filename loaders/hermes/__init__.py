"""Hermes Agent: a home with its profiles, or any of its three exports."""

from dataclasses import replace
from pathlib import Path

from memlens.prompting import Kind, Prompting, Session, Settings
from memlens.vendor.loader import Loader

from . import layout
from .fixing import HERMES_FIXING, HOLOGRAPHIC_FIXING
from .guide import GUIDE
from .homes import assume_roots, find_roots
from .live import HERMES_TARGET, HOLOGRAPHIC_TARGET
from .opening import opening, skill_lines
from .providers import retire_unused_providers
from .read import read_homes
from .releases import JOBS_GET_MEMORY, VERSIONS, rules_for
from .searches import FACT_RECALL, SESSION_SEARCH, SKILL_CHOICE

_MEMORY = frozenset({layout.AGENT_NOTES.name, layout.USER_PROFILE.name})
_JOB = Kind("Scheduled job")


def _scheduled_job(settings: Settings, session: Session) -> Kind:
    if rules_for(settings, session).release < JOBS_GET_MEMORY:
        return _JOB._replace(without=_MEMORY, alone=True)
    # Honcho switches itself off for a job.
    return _JOB._replace(alone=settings.get("provider") == "honcho")


_HERMES = Prompting(
    opening=opening,
    lists={layout.SKILL_INDEX.name: skill_lines},
    searches={layout.SESSIONS.name: SESSION_SEARCH, layout.SKILLS.name: SKILL_CHOICE},
    kinds={
        "main": Kind("Main"),
        "cron": _JOB._replace(varies=_scheduled_job),
        "subagent": Kind("Subagent", _MEMORY | {layout.PERSONA.name}, alone=True),
    },
    versions=VERSIONS,
)

LOADER = Loader(
    layouts=(
        replace(
            layout.HERMES,
            prompting=_HERMES,
            fixing=HERMES_FIXING,
            guide=GUIDE,
            live=HERMES_TARGET,
            suite=Path(__file__).with_name("suite.yaml"),
        ),
        replace(
            layout.HOLOGRAPHIC,
            prompting=Prompting(searches={layout.FACTS.name: FACT_RECALL}),
            fixing=HOLOGRAPHIC_FIXING,
            live=HOLOGRAPHIC_TARGET,
        ),
    ),
    find=find_roots,
    assume=assume_roots,
    read=read_homes,
    names=frozenset(
        {
            "MEMORY.md",
            "USER.md",
            "SOUL.md",
            "config.yaml",
            "state.db",
            "state.db-wal",
            "memory_store.db",
            "memory_store.db-wal",
        }
    ),
    finish=retire_unused_providers,
    folders=frozenset({"memories", "profiles", "skills"}),
    order=10,
)
