"""Reads what a page shows, without a browser."""

import html
import json
import re

from memlens.ui.frame.links import GROUPS

PAGES = [name for group in GROUPS.values() for name in group]


def shown(app):
    assert not app.exception
    markup = [element.proto.body for element in app.get("html")]
    markup = [body for body in markup if not body.startswith(("<script", "<style"))]
    markup += [json.loads(e.proto.json)["markup"] for e in app.get("bidi_component")]
    plain = [e.value for kind in ("markdown", "info", "warning", "error") for e in app.get(kind)]
    stripped = html.unescape(re.sub("<[^>]+>", " ", " ".join(markup)))
    return f"{stripped} {' '.join(plain)}".replace("\\", "")


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def choose_tab(app, title):
    app.session_state[f"{app.session_state['page']}-tab"] = title
