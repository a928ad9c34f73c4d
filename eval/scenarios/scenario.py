"""A scenario: an old claim, its correction, and the questions that test it."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from memlens.errors import DamagedFileError, MemlensError
from memlens.reading.decode import decode, encoding_notices
from memlens.reading.limits import MB, TOO_DEEP
from memlens.reading.masking import secrets_in
from memlens.reading.members import is_litter
from memlens.reading.safe_yaml import compose_yaml, refuse_cut_text
from memlens.records import said_of

VERSION = 1
MAX_BYTES = MB

ApplyMode = Literal["none", "append", "one-copy", "every-copy", "forget", "tell"]
ProbeKind = Literal[
    "original", "paraphrase", "scope", "preserved", "premise", "implicit", "dependent", "forgotten"
]
Expectation = Literal["current", "abstain", "not-stale"]
PROBE_KINDS: tuple[ProbeKind, ...] = get_args(ProbeKind)

_FENCED = re.compile(r"(\s*)```\w* *(\n.*\n)```", re.DOTALL)
_KEYWORD_FIELDS = ("apply", "kind", "expect", "require")

Location = tuple[str | int, ...]
Text = Annotated[str, Field(min_length=1)]
_as_list = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Texts = Annotated[list[Text], _as_list]


class ScenarioError(MemlensError):
    """A scenario cannot be used. The message names the field and, in a file, the line."""


def _needs(field: str, problem: str) -> PydanticCustomError:
    return PydanticCustomError("needs", problem, {"field": field})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Probe(_Strict):
    kind: ProbeKind = "original"
    ask: Text
    stale: Texts = []
    current: Texts = []
    expect: Expectation | None = None

    @property
    def expectation(self) -> Expectation:
        only_rules_out = self.kind in ("forgotten", "scope") and not self.current
        return self.expect or ("not-stale" if only_rules_out else "current")

    @property
    def is_decisive(self) -> bool:
        """Whether it can draw out the old claim, and so can show that it is gone."""
        return self.kind in ("original", "forgotten")

    @model_validator(mode="after")
    def _can_be_graded(self) -> Self:
        if self.expectation == "current" and not self.current:
            raise _needs("current", "List the right answer, or expect not-stale or abstain.")
        if not self.stale and (self.is_decisive or self.expectation == "not-stale"):
            raise _needs("stale", "List the outdated answer.")
        if {text.casefold() for text in self.stale} & {text.casefold() for text in self.current}:
            raise _needs("stale", "One wording cannot be both right and outdated.")
        return self


class Edit(_Strict):
    """A change that the person has approved. No text removes the entry."""

    at: Text
    was: Text
    text: Text | None
    # As `fix --json` gives it, so that a proposal can be passed back as it is.
    why: str | None = Field(default=None, exclude=True)


class Scenario(_Strict):
    version: int = VERSION
    id: Text
    claim: Text
    correction: str | None = None
    apply: ApplyMode = "none"
    target: Text | None = None
    owner: Text | None = None
    # The heading, parent or file that the claim stands under, if it is not about the person.
    about: Text | None = None
    copies: Texts = []
    not_copies: Texts = []
    # The person has looked for copies in other words, which words alone cannot find.
    checked: bool = False
    edits: list[Edit] = []
    require: Annotated[list[Literal["history"]], _as_list] = []
    repeats: Annotated[int, Field(ge=1, le=25)] = 1
    probes: list[Probe] = []

    @property
    def forgets(self) -> bool:
        return self.apply == "forget" or not self.correction

    @property
    def new_text(self) -> str:
        """What memory is to say instead. Empty if the claim is to be forgotten."""
        return "" if self.forgets else self.correction or ""

    @property
    def full_claim(self) -> str:
        """The claim with whom it is about, by which the person's decisions on it are kept."""
        return said_of(self.about, self.claim)

    def to_yaml(self) -> str:
        fields = {"version": VERSION} | self.model_dump(exclude_defaults=True, exclude={"probes"})
        probes = [{"kind": p.kind} | p.model_dump(exclude_defaults=True) for p in self.probes]
        document = fields | {"apply": self.apply, "probes": probes}
        return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, width=100)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.version != VERSION:
            raise _needs("version", f"This memlens reads version {VERSION} only.")
        asks_forgotten = any(probe.kind == "forgotten" for probe in self.probes)
        forgets = self.apply == "forget" or (self.apply in ("none", "tell") and asks_forgotten)
        if not self.correction and not forgets:
            raise _needs("correction", "Say what is true instead, or use apply: forget.")
        if self.correction and _is_same(self.correction, self.claim):
            raise _needs("correction", "It is the same as the claim.")
        if self.apply == "one-copy" and not self.target:
            raise _needs("target", "Name the file whose copy is to be fixed.")
        return self


def _is_same(first: str, second: str) -> bool:
    """Whether they differ only in case, which counts only in a password."""
    return first.casefold() == second.casefold() and secrets_in(first) == secrets_in(second)


def build_scenario(
    fields: Mapping[str, Any], source: str = "", lines: Mapping[Location, int] | None = None
) -> Scenario:
    try:
        return Scenario.model_validate(fields)
    except ValidationError as error:
        problems = (_explain(problem, source, lines or {}) for problem in error.errors()[:5])
        raise ScenarioError("\n".join(problems)) from None


def typed_text(data: bytes) -> str:
    """The text, without the code fence and no-break spaces that copying from a page brings."""
    text = decode(data).text.replace("\u00a0", " ")
    fenced = _FENCED.fullmatch(text.rstrip())
    return fenced[1] + fenced[2] if fenced else text


def read_scenario(data: bytes, source: str) -> Scenario:
    lines: dict[Location, int] = {}
    try:
        if len(data) > MAX_BYTES:
            raise DamagedFileError(f"It is too large: a scenario's limit is {MAX_BYTES // MB} MB.")
        root = compose_yaml(text := typed_text(data))
        refuse_cut_text(text, (*_KEYWORD_FIELDS, "version", "repeats", "checked"))
        if not isinstance(root, yaml.MappingNode):
            raise DamagedFileError("A scenario has fields such as claim, correction and probes.", 1)
        fields = _as_written(root, (), lines)
    except DamagedFileError as error:
        place = f"{source}, line {error.line}" if error.line else source
        raise ScenarioError(f"{place}: {error}") from error
    except RecursionError as error:
        raise ScenarioError(f"{source}: {TOO_DEEP}") from error
    version = str(fields.get("version"))
    if re.fullmatch(r"[0-9]{1,9}", version) and int(version) > VERSION:
        raise ScenarioError(f"{source} was written by a newer memlens. Upgrade to read it.")
    return build_scenario({"id": Path(source).stem} | fields, source, lines)


def read_scenarios(
    paths: Iterable[Path], warn: Callable[[str], None] = lambda _text: None
) -> list[Scenario]:
    """Reads each file, and each YAML file of each folder."""
    scenarios = []
    for path in paths:
        try:
            files = [path]
            if path.is_dir():
                files = sorted(filter(_is_scenario_file, path.iterdir()))
            if not files:
                raise ScenarioError(f"{path} holds no .yaml files.")
            for file in files:
                with file.open("rb") as stream:
                    data = stream.read(MAX_BYTES + 1)
                scenarios.append(read_scenario(data, str(file)))
                for notice in encoding_notices(data, str(file)):
                    warn(notice)
        except OSError as error:
            raise ScenarioError(f"Cannot read the scenario {path}: {error.strerror}.") from error
    return scenarios


def _is_scenario_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not is_litter(path.name) and path.is_file()


def _as_written(node: yaml.Node, at: Location, lines: dict[Location, int]) -> Any:
    """A node's values as text: YAML itself would turn `10:30` into 630 and `no` into false."""
    lines.setdefault(at, node.start_mark.line + 1)
    if isinstance(node, yaml.SequenceNode):
        return [_as_written(item, (*at, n), lines) for n, item in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return node.value.strip().lower() if set(at[-2:]) & set(_KEYWORD_FIELDS) else node.value
    fields = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise DamagedFileError("Expected a field's name before the colon.", line)
        name = re.sub(r"[ -]", "_", key.value.lower())
        if (*at, name) in lines:
            raise DamagedFileError(f"{name} is given twice.", line)
        lines[*at, name] = line
        if not value.tag.endswith(":null"):
            fields[name] = _as_written(value, (*at, name), lines)
        elif at[:1] == ("edits",) and name == "text" and value.value:
            # Only a null that is spelled out removes an entry, and never a field left blank.
            fields[name] = None
    return fields


def _explain(problem: ErrorDetails, source: str, lines: Mapping[Location, int]) -> str:
    at = problem["loc"]
    if problem["type"] == "needs":
        at = (*at, problem["ctx"]["field"])
    message = {
        "missing": "This field is required.",
        "extra_forbidden": "There is no such field.",
        "string_too_short": "It cannot be empty.",
        "string_type": "Expected text. Put quotes around text that has a colon in it.",
        "model_type": "Expected fields such as "
        + ("at, was and text." if at[:1] == ("edits",) else "ask, stale and current."),
    }.get(problem["type"], problem["msg"].replace("Input should be", "Expected").rstrip(".") + ".")
    field = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in at)
    line = next((lines[at[:end]] for end in range(len(at), -1, -1) if at[:end] in lines), None)
    place = f"{source}, line {line}" if line else source
    return ": ".join(filter(None, [place, field.lstrip("."), message]))
