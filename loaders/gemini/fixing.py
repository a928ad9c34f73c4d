"""What to say to Gemini, and which settings to visit."""

from memlens.vendor.fixing import Fixing, Step, in_settings

from . import layout

_PLACES = {
    layout.SAVED_INFO.name: "Open gemini.google.com/saved-info, and edit or delete the entry.",
    layout.GEMS.name: "Open the Gem, and edit its instructions.",
}
_CHATS = Step(
    "Check gemini.google.com/saved-info. What Gemini learned from a chat cannot be edited: if it "
    "returns, delete the chats that mention it.",
    "reported",
)

FIXING = Fixing(syntax=None, steps=in_settings(_PLACES, _CHATS))
