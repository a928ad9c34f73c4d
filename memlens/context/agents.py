"""Several agents can work on one project, and each is given only its own files."""

import json
from collections.abc import Iterator
from dataclasses import replace

from memlens.context.stored import StoredInputs, prompting_of
from memlens.loaders import layout_title
from memlens.prompting import AGENT_FILES, Session
from memlens.records import Claim

MAIN = "main"


def agents_of(stored: StoredInputs, owner: str | None) -> dict[str, str]:
    """Each agent's title, if the owner has any. The export's other memory comes first, as main."""
    agents = {agent: prompting_of(layout).agents[agent] for layout, agent in _known(stored, owner)}
    others = [
        view.layout
        for view in stored.views
        if view.owner in (owner, None) and not view.agent and view.layout not in agents
    ]
    return ({MAIN: layout_title(others[0])} if agents and others else {}) | agents


def as_given(
    memories: list[Claim], stored: StoredInputs, session: Session
) -> tuple[list[Claim], StoredInputs]:
    """What this kind of session can get. With no kind, that is every agent's files."""
    layouts = {agent: layout for layout, agent in _known(stored, session.owner)}
    if not (layouts and session.kind):
        return memories, stored
    if session.kind not in layouts:
        return [memory for memory in memories if not memory.view.agent], replace(
            stored,
            views=[view for view in stored.views if not view.agent],
            sources=[source for source in stored.sources if not source.view.agent],
        )
    layout = layouts[session.kind]
    views = {
        view.name: view
        for view in stored.views
        if view.layout == layout and view.owner in (session.owner, None)
    }
    names = json.loads(stored.settings_of(layout, session.owner)[AGENT_FILES + session.kind])
    files = {path: views[name] for path, name in names.items()}
    # Another loader may have read the file, but this agent gets it by its own rules.
    own = [
        memory
        if memory.layout == layout
        else replace(memory, view=files[memory.path], reach=files[memory.path].reach)
        for memory in memories
        if memory.path in files
    ]
    sources = [
        replace(source, view=view)
        for source in stored.sources
        if (view := files.get(source.path)) and view.reach == "standing"
    ]
    # An agent that is a layout too has its own memory beside the project's files.
    own += [memory for memory in memories if memory.layout == session.kind]
    sources += [source for source in stored.sources if source.view.layout == session.kind]
    home = [view for view in stored.views if view.layout == session.kind]
    return own, replace(stored, views=[*home, *dict.fromkeys(files.values())], sources=sources)


def _known(stored: StoredInputs, owner: str | None) -> Iterator[tuple[str, str]]:
    for layout in dict.fromkeys(view.layout for view in stored.views if view.agent):
        settings = stored.settings_of(layout, owner)
        agents = prompting_of(layout).agents
        yield from ((layout, agent) for agent in agents if AGENT_FILES + agent in settings)
