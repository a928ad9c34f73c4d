"""Models behind an address, asked through their makers' clients."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from importlib import import_module
from typing import Any, NamedTuple

from memlens.errors import AnswerError, AnswererUnavailableError, OptionError
from memlens.language.secrets.prose import UNSPACED
from memlens.reading.masking import masked
from memlens.runtime.addresses import host_of, is_loopback, usable_key
from memlens.runtime.progress import Progress

from .answerers import SERVERS, Settings, Turn, shown_address

TIMEOUT_SECONDS = 120
ANSWER_TOKENS = 2048
# No model holds fewer, so a smaller count is a server that does not count.
SMALLEST_CONTEXT = 256
# In a script without spaces, a token seldom holds more than two or three characters.
_AT_LEAST_A_TOKEN = re.compile(rf"[{UNSPACED}]{{1,3}}|[^\W\d_{UNSPACED}]{{2,}}|\d+")
# A server that cuts a session keeps its whole context or half of it, give or take a few tokens.
CONTEXT_STEP, FEW_TOKENS = 512, 4
_PADDING = "\n\nPlease keep your answer as short as you can."


class BusyError(AnswerError):
    """The server may answer if it is asked again, after `wait` seconds if it named a time."""

    def __init__(self, problem: str, is_rate_limit: bool, wait: float | None) -> None:
        super().__init__(problem)
        self.is_rate_limit, self.wait = is_rate_limit, wait


class SilenceError(BusyError):
    """The server took the request, and did not answer in time."""


class _Completion(NamedTuple):
    text: str
    refused: bool
    cut_short: bool
    tokens_read: object = None


class Endpoint(ABC):
    # The maker's package. Both have the same options and errors.
    _package: str
    _expected: str

    def __init__(
        self,
        name: str,
        address: str,
        model: str,
        key: str | None,
        concurrency: int,
        timeout: float | None,
    ) -> None:
        self.name, self.model, self.concurrency = name, model.strip(), concurrency
        self._address, self._key = address.strip(), usable_key(key)
        self._timeout = timeout or TIMEOUT_SECONDS
        self._host = host_of(self._address, "http://localhost:11434/v1")
        self.remote_host = None if is_loopback(self._host) else self._host
        if not self.model:
            raise OptionError("Name the model that the server should use", "--model")

    @property
    def settings(self) -> Settings:
        return {"address": shown_address(self._address), "sampling": "the server's default"}

    def prepare(self, progress: Progress) -> None:
        self._library = import_module(self._package)
        try:
            self._client = self._connect(
                base_url=self._address,
                # Local servers need no key, but without one a client looks for other credentials.
                api_key=self._key or "none",
                timeout=self._timeout,
                # The asker retries, since it can pause every session and be cancelled.
                max_retries=0,
                # Memory goes to the named host only: no redirect, and no proxy for this machine.
                http_client=self._library.DefaultHttpxClient(
                    follow_redirects=False, trust_env=self.remote_host is not None
                ),
            )
        # The transport library raises its own errors for an address or a proxy that it dislikes.
        except Exception as error:
            problem = f"The address of {self._host} cannot be used ({type(error).__name__})."
            raise AnswererUnavailableError(problem) from error

    def answer(self, turns: Sequence[Turn]) -> str:
        # Sessions are masked already. This is the one way out, so it does not rely on that.
        turns = [Turn(role, masked(text)) for role, text in turns]
        reply = self._complete(turns)
        if reply.refused:
            raise AnswerError("The model refused to answer.")
        if reply.cut_short:
            raise AnswerError("The server cut the answer short.")
        if self._was_cut(turns, reply.tokens_read):
            raise AnswerError(
                f"The server read only {reply.tokens_read:,} tokens, so it seems to have cut the "
                "session. Give the model a larger context."
            )
        return self._without_key(reply.text)

    def _was_cut(self, turns: Sequence[Turn], tokens_read: object) -> bool:
        """Whether the server's count of tokens shows that it dropped part of the session."""
        if not isinstance(tokens_read, int) or tokens_read < SMALLEST_CONTEXT:
            return False
        if tokens_read < 0.8 * sum(len(_AT_LEAST_A_TOKEN.findall(turn.text)) for turn in turns):
            return True
        if (tokens_read + FEW_TOKENS) % CONTEXT_STEP > 2 * FEW_TOKENS:
            return False
        # A whole session can have that count by chance, but then a longer one has another.
        longer = [*turns[:-1], Turn(turns[-1].role, turns[-1].text + _PADDING)]
        return self._complete(longer).tokens_read == tokens_read

    def _complete(self, turns: Sequence[Turn]) -> _Completion:
        try:
            return self._send_in_time(turns)
        except (self._library.APITimeoutError, TimeoutError) as error:
            problem = f"{self._host} did not answer within {self._timeout:g} seconds."
            raise SilenceError(
                f"{problem} If it is only slow, raise the timeout.", False, None
            ) from error
        except self._library.APIConnectionError as error:
            problem = f"Could not connect to {self._host}. Check the address, and that it is up."
            raise AnswererUnavailableError(problem) from error
        except self._library.APIStatusError as error:
            raise self._failure(error) from error
        except (
            self._library.APIError,
            AttributeError,
            LookupError,
            TypeError,
            ValueError,
        ) as error:
            problem = f"{self._host} did not reply with {self._expected}. Check the address."
            raise AnswererUnavailableError(problem) from error

    def _send_in_time(self, turns: Sequence[Turn]) -> _Completion:
        """Limits the whole request. The client times only each read, which a trickle defeats."""
        reply: Future[_Completion] = Future()

        def send() -> None:
            try:
                reply.set_result(self._send(turns))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=send, daemon=True).start()
        return reply.result(self._timeout)

    @abstractmethod
    def _connect(self, **options: Any) -> Any: ...

    @abstractmethod
    def _send(self, turns: Sequence[Turn]) -> _Completion: ...

    def _failure(self, error: Any) -> AnswerError:
        status = error.status_code
        said = f"{self._host} replied with HTTP {status}"
        if status in (401, 403):
            variable = SERVERS[self.name].key_variable
            where = f" ({variable})" if variable else ""
            return AnswererUnavailableError(f"{said}. Check the API key{where}.")
        if status == 404 or status < 400:
            return AnswererUnavailableError(f"{said}. Check the model's name and the address.")
        problem = f"{said}: {self._without_key(_message(error))[:200]}"
        # It comes with the status of a rate limit, but no wait ends it.
        if "insufficient_quota" in (getattr(error, name, None) for name in ("code", "type")):
            return AnswererUnavailableError(problem)
        if status < 500 and status not in (408, 429):
            return AnswerError(problem)
        wait = error.response.headers.get("retry-after", "")
        seconds = float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else None
        return BusyError(problem, status in (429, 529), seconds)

    def _without_key(self, text: str) -> str:
        # A placeholder such as "x" is no secret, and would be found in any text.
        return text.replace(self._key, "…") if len(self._key) >= 8 else text


class OpenAICompatible(Endpoint):
    _package, _expected = "openai", "a chat completion"

    def _connect(self, **options: Any) -> Any:
        return self._library.OpenAI(**options)

    def _send(self, turns: Sequence[Turn]) -> _Completion:
        reply = self._client.chat.completions.create(model=self.model, messages=_messages(turns))
        choice = reply.choices[0]
        text = choice.message.content
        if isinstance(text, list):
            text = "".join(chunk["text"] for chunk in text if chunk["type"] == "text")
        return _Completion(
            # Some servers leave a model's reasoning in front of its answer.
            text.rpartition("</think>")[2].strip() if isinstance(text, str) else "",
            refused=bool(choice.message.refusal) or choice.finish_reason == "content_filter",
            cut_short=choice.finish_reason == "length",
            tokens_read=getattr(reply.usage, "prompt_tokens", None),
        )


class Anthropic(Endpoint):
    _package, _expected = "anthropic", "a message"

    @property
    def settings(self) -> Settings:
        return super().settings | {"answer_tokens": ANSWER_TOKENS}

    def _connect(self, **options: Any) -> Any:
        # This client adds the version itself, and people are used to typing it.
        options["base_url"] = options["base_url"].rstrip("/").removesuffix("/v1")
        return self._library.Anthropic(open_telemetry=False, **options)

    def prepare(self, progress: Progress) -> None:
        if self.remote_host and not self._key:
            variable = SERVERS[self.name].key_variable
            raise AnswererUnavailableError(f"{self._host} needs an API key ({variable}).")
        super().prepare(progress)

    def _send(self, turns: Sequence[Turn]) -> _Completion:
        reply = self._client.messages.create(
            model=self.model,
            max_tokens=ANSWER_TOKENS,
            system="\n\n".join(turn.text for turn in turns if turn.role == "system"),
            messages=_messages([turn for turn in turns if turn.role != "system"]),
        )
        return _Completion(
            "".join(block.text for block in reply.content if block.type == "text").strip(),
            refused=reply.stop_reason == "refusal",
            cut_short=reply.stop_reason in ("max_tokens", "model_context_window_exceeded"),
        )


def _messages(turns: Sequence[Turn]) -> list[dict[str, str]]:
    return [{"role": turn.role, "content": turn.text} for turn in turns]


def _message(error: Any) -> str:
    body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
    return str((body.get("message") if isinstance(body, dict) else body) or error.message)
