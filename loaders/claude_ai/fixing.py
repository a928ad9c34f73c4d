"""What to say to Claude, and which settings to visit."""

from memlens.vendor.fixing import Fixing, in_settings

from . import layout

_MEMORY = "Open Settings → Memory (under Capabilities in some versions)."
_NIGHTLY = "Claude writes it again each night from your chats, so a claim can return."
_PLACES = {
    layout.PROFILE.name: f"{_MEMORY} Check that the profile has changed.",
    layout.PREFERENCES.name: f"{_MEMORY} Check that your preferences have changed.",
    layout.FILES.name: f"{_MEMORY} Check that the file has changed.",
    layout.EDITS.name: f"{_MEMORY} Remove the old edit.",
    layout.SUMMARY.name: f"{_MEMORY} Check the summary tomorrow, when it has been rewritten.",
    layout.PROJECT_MEMORY.name: "Say the same in a new chat inside the project.",
    layout.PROJECT_INSTRUCTIONS.name: "Open the project, and edit its instructions.",
}

FIXING = Fixing(
    syntax=None,
    steps=in_settings(_PLACES),
    generated={layout.SUMMARY.name: _NIGHTLY, layout.PROJECT_MEMORY.name: _NIGHTLY},
)
