"""The one colour scheme. styles.css has the same colours, for badges and bars."""

# Each stands out on both themes, and they stay apart under the three kinds of colour blindness.
BLUE = "#3d8ff0"
GREEN = "#1aa179"
PURPLE = "#9c48ad"
RED = "#c03a26"
AMBER = "#bf8a00"
GREY = "#6c6f74"

# By speaker, origin or reach. Any other value is grey.
COLOURS = {
    "user": BLUE,
    "evidence": GREEN,
    "tool": GREEN,
    "assistant": PURPLE,
    "standing": AMBER,
    "retrievable": AMBER,
    "cut": RED,
}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
