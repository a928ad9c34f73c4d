"""What can answer a probe: a model, or a live target."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol
from urllib.parse import urlsplit

from memlens.errors import MemlensError
from memlens.judging.models import download
from memlens.loaders import layouts
from memlens.runtime.progress import Progress
from memlens.vendor.live import command
from memlens.vendor.live.scratch import Remote
from memlens.vendor.live.target import Target

if TYPE_CHECKING:
    from memlens.judging.models.chat import ChatModel

Settings = dict[str, str | int]


class Turn(NamedTuple):
    role: Literal["system", "user", "assistant", "tool"]
    text: str


class Answerer(Protocol):
    """A model that answers. A run records its `settings`, and a server has a `concurrency`."""

    name: str
    model: str
    # The host that memory is sent to, if it is not this machine.
    remote_host: str | None

    def prepare(self, progress: Progress) -> None:
        """Do any slow set-up. Raises AnswererUnavailableError."""

    def answer(self, turns: Sequence[Turn]) -> str:
        """Reply in a session that holds these turns and no others. Raises AnswerError."""


class Server(NamedTuple):
    title: str
    address: str = ""
    address_variable: str = ""
    # Presets have none, so that the key of a paid service is never sent to another program.
    key_variable: str = ""
    concurrency: int = 4


SERVERS = {
    # A model on this computer answers one session at a time, and a queue would only time out.
    "ollama": Server("Ollama", "http://localhost:11434/v1", concurrency=1),
    "llama.cpp": Server("llama.cpp", "http://localhost:8080/v1", concurrency=1),
    "openai": Server("An OpenAI-compatible server", "", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "anthropic": Server(
        "Anthropic's API", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"
    ),
}
ANSWERERS = ("builtin", "none", *SERVERS)


def make_answerer(
    name: str,
    base_url: str | None = None,
    model: str | None = None,
    key: str | None = None,
    *,
    concurrency: int | None = None,
    timeout: float | None = None,
) -> Answerer | None:
    """The answerer with this name; None for "none", which checks memory only."""
    from .endpoints import Anthropic, OpenAICompatible

    if name not in ANSWERERS:
        if name in targets():
            raise MemlensError(f"“{name}” is a live target, which only `memlens eval` can run.")
        known = ", ".join([*ANSWERERS, *targets()])
        raise MemlensError(f"There is no answerer “{name}”. Choose from {known}.")
    if server := SERVERS.get(name):
        address = base_url or usual_address(name)
        key = key or os.environ.get(server.key_variable)
        # llama.cpp serves the one model that it was started with, under any name.
        model = model or ("default" if name == "llama.cpp" else "")
        kind = Anthropic if name == "anthropic" else OpenAICompatible
        return kind(name, address, model, key, concurrency or server.concurrency, timeout)
    if name == "builtin" and (base_url or model):
        raise MemlensError("An address and a model name go with a server, as in --answerer openai.")
    return Builtin() if name == "builtin" else None


def usual_address(name: str) -> str:
    return os.environ.get(SERVERS[name].address_variable) or SERVERS[name].address


def shown_address(address: str) -> str:
    """The address without its user and query, where a password or a key can hide."""
    parts = urlsplit(address)
    return address and f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def settings_of(answerer: Answerer) -> Settings:
    """Whatever shapes an answer besides the model and the session. It never holds a key."""
    return dict(getattr(answerer, "settings", {}))


def is_repeatable(settings: Settings) -> bool:
    """True if one session always gets one answer, so that asking again adds no evidence."""
    return settings.get("sampling") == "greedy"


class Builtin:
    name = "builtin"
    model = download.CHAT_MODEL
    remote_host: str | None = None
    _model: "ChatModel"

    @property
    def settings(self) -> Settings:
        from memlens.judging.models import chat

        limits = {"context_tokens": chat.CONTEXT_TOKENS, "answer_tokens": chat.ANSWER_TOKENS}
        return {"sampling": "greedy", **limits}

    def prepare(self, progress: Progress) -> None:
        from memlens.judging.models import chat

        folder = download.prepare(progress)
        progress("Loading the built-in model", 1.0)
        self._model = chat.load(folder)

    def answer(self, turns: Sequence[Turn]) -> str:
        return self._model.reply(turns)


def targets() -> dict[str, Target]:
    """The live targets by name: those of the layouts, and any command."""
    own = {name: layout.live for name, layout in layouts().items() if layout.live}
    return own | {command.TARGET.name: command.TARGET}


def remove_remote(remote: Remote) -> None:
    if not ((target := targets().get(remote.target)) and target.remove):
        raise MemlensError(f"This memlens cannot reach “{remote.target}”. Delete it there.")
    target.remove(remote.address, remote.name)
