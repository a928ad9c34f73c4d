"""The memory settings of config.yaml. The file can hold keys, so nothing else is kept."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from memlens.reading.collector import UNEXPECTED_SHAPE, Collector
from memlens.reading.decode import as_budget, as_list, as_mapping, as_text, not_numbers
from memlens.reading.export import name_of
from memlens.reading.safe_yaml import parse_yaml

from ..registry import layouts, loader_of
from .homes import Home
from .layout import PERSONA, SETTINGS

DEFAULT_MIN_TRUST = 0.3
_NUMBERS = ("memory_char_limit", "user_char_limit", "context_file_max_chars")
# What Hermes has yet to send to a provider is not that provider's memory.
_OUTBOXES = ("retaindb_queue.db",)


@dataclass(slots=True)
class Settings:
    enabled: dict[str, bool] = field(default_factory=dict)
    budgets: dict[str, int] = field(default_factory=dict)
    # None when the export has no readable settings.
    provider: str | None = None
    min_trust: float = DEFAULT_MIN_TRUST
    facts_path: str = ""
    disabled_skills: frozenset[str] = frozenset()
    version: int = 0


def read_settings(out: Collector, home: Home) -> Settings:
    if path := out.export.find(f"{home.root}config.yaml"):
        with out.reading(path, SETTINGS) as file:
            text = out.export.decoded(path).text
            file.chars, file.reason = len(text), SETTINGS.rule
            settings = _parse(config := as_mapping(parse_yaml(text)))
            for problem in not_numbers(config | as_mapping(config.get("memory")), *_NUMBERS):
                out.warn(path, None, problem)
            # Holographic's store is part of the home, and is looked for when that is read.
            if settings.provider and settings.provider != "holographic":
                _warn_if_absent(out, path, settings.provider)
            return settings
    return Settings()


def _warn_if_absent(out: Collector, path: str, provider: str) -> None:
    """Warn if the provider's loader, which reads after Hermes, will find none of its data."""
    lost = "so copies that it holds are not shown"
    if not (layout := layouts().get(provider)):
        advice = "To include them, save its memories as a text file and import that with this home."
        out.warn(path, None, f"memlens cannot read the provider “{provider}”, {lost}. {advice}")
        return
    try:
        places = loader_of(layout).find(out.export)
    except UNEXPECTED_SHAPE:
        # That loader's failure has a warning of its own, and must not cost the settings.
        return
    if all(name_of(place) in _OUTBOXES for place in places):
        problem = f"{layout.title} is the memory provider, but its data is not in this export"
        advice = f"{layout.how_to_export} Give it together with this home."
        out.warn(path, None, f"{problem}, {lost}. {advice}")


def _parse(config: dict[str, Any]) -> Settings:
    memory = as_mapping(config.get("memory"))
    plugin = as_mapping(as_mapping(config.get("plugins")).get("hermes-memory-store"))
    disabled = as_list(as_mapping(config.get("skills")).get("disabled"))
    settings = Settings(
        provider=as_text(memory.get("provider")).strip(),
        facts_path=as_text(plugin.get("db_path")),
        disabled_skills=frozenset(map(as_text, disabled)),
        version=as_budget(config.get("_config_version")) or 0,
    )
    for target, switch in (("memory", "memory_enabled"), ("user", "user_profile_enabled")):
        settings.enabled[target] = bool(memory.get(switch, True))
        if limit := as_budget(memory.get(f"{target}_char_limit")):
            settings.budgets[target] = limit
    settings.budgets[PERSONA.name] = _persona_budget(config)
    with suppress(TypeError, ValueError):
        settings.min_trust = float(plugin.get("min_trust_threshold", DEFAULT_MIN_TRUST))
    return settings


def _persona_budget(config: dict[str, Any]) -> int:
    """SOUL.md's budget: as set, or 6% of the model's window at four characters to a token."""
    if own := as_budget(config.get("context_file_max_chars")):
        return own
    tokens = as_budget(as_mapping(config.get("model")).get("context_length")) or 0
    share = int(tokens * 4 * 0.06)
    return max(PERSONA.budget or 0, min(share, 500_000))
