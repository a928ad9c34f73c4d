"""What to say to Grok, and which settings to visit."""

from memlens.vendor.fixing import Fixing, in_settings

from . import layout

_PLACES = {
    layout.MEMORY.name: "Open Data Controls in the settings, and remove it if it is listed.",
    layout.CUSTOM_INSTRUCTIONS.name: "Open Customize, and edit your instructions.",
    layout.PROJECTS.name: "Open the project, and edit its instructions.",
}

FIXING = Fixing(syntax=None, steps=in_settings(_PLACES))
