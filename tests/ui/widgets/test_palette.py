import re
import tomllib
from itertools import combinations

import numpy as np
import pytest

from memlens.ui.widgets import palette
from tests.support.helpers import ROOT

STYLES = (ROOT / "memlens/ui/widgets/styles.css").read_text(encoding="utf-8")
THEME = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))["theme"]
COLOURS = {name: getattr(palette, name) for name in ("BLUE", "GREEN", "PURPLE", "RED", "AMBER")}
COLOURS["GREY"] = palette.GREY
# Streamlit's own text and background.
PAGES = {"light": ("#2f2d2b", "#ffffff"), "dark": ("#edebe8", "#171614")}
# Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def rgb(colour):
    return np.array(list(bytes.fromhex(colour[1:]))) / 255


def linear(colour):
    return np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)


def contrast(*colours):
    darker, lighter = sorted(XYZ[1] @ linear(colour) + 0.05 for colour in colours)
    return lighter / darker


def lab(colour, vision):
    x, y, z = np.cbrt(XYZ @ np.clip(vision @ linear(rgb(colour)), 0, 1) / XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def over(top, share, bottom):
    return top * share + bottom * (1 - share)


def test_the_styles_and_the_charts_have_the_same_colours():
    tones = {tuple(map(int, tone.split())) for tone in re.findall(r"--tone: ([\d ]+);", STYLES)}
    assert tones == {tuple(bytes.fromhex(colour[1:])) for colour in COLOURS.values()}


@pytest.mark.parametrize("theme", PAGES)
@pytest.mark.parametrize("name", COLOURS)
def test_a_colour_stands_out_and_quiet_text_can_be_read_on_its_badge(theme, name):
    (text, page), colour = map(rgb, PAGES[theme]), rgb(COLOURS[name])
    quiet = float(re.search(r"\.ml-quiet \{ font-size[^}]*opacity: ([\d.]+)", STYLES)[1])
    tint = int(re.search(r"\.ml-badge \{ background: rgb\(var\(--tone\) / (\d+)%", STYLES)[1])
    badge = over(colour, tint / 100, page)
    assert contrast(colour, page) >= 3
    assert contrast(over(text, quiet, badge), badge) >= 4.5


@pytest.mark.parametrize("theme", PAGES)
def test_links_and_buttons_can_be_read(theme):
    links = dict(
        zip(PAGES, re.search(r"light-dark\((#\w+), (#\w+)\)", STYLES).groups(), strict=True)
    )
    page, button = rgb(PAGES[theme][1]), rgb(THEME[theme]["primaryColor"])
    assert contrast(rgb(links[theme]), page) >= 4.5
    assert contrast(rgb("#ffffff"), button) >= 4.5
    assert contrast(button, page) >= 3


@pytest.mark.parametrize("vision", VISIONS)
def test_the_colours_stay_apart_for_the_colour_blind(vision):
    seen = [lab(colour, np.array(VISIONS[vision])) for colour in COLOURS.values()]
    assert min(np.linalg.norm(first - other) for first, other in combinations(seen, 2)) >= 14
