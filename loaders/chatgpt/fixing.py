"""What to say to ChatGPT, and which settings to visit."""

from memlens.vendor.fixing import Fixing, in_settings

from . import layout

_MEMORY = "Open Settings → Personalization, and choose Manage by Memory."
_PLACES = {
    layout.SAVED.name: f"{_MEMORY} Delete the old memory if it is still there.",
    layout.SUMMARY.name: f"{_MEMORY} Check the summary.",
    layout.INSTRUCTIONS.name: "Open Settings → Personalization, and edit your custom instructions.",
    layout.PROJECT.name: "Say the same in a new chat inside the project, which has its own memory.",
}

FIXING = Fixing(
    syntax=None,
    steps=in_settings(_PLACES),
    generated={layout.SUMMARY.name: "ChatGPT writes it from your chats, so a claim can return."},
    caution="ChatGPT can draw on old chats, and deleting one leaves what was saved from it.",
)
