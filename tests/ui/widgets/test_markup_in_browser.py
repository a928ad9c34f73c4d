"""An export full of markup, on every page. The markup points only at the test's own listener."""

import sys

import pytest
from playwright.sync_api import expect

from memlens.importing.importer import import_paths
from tests.support.dashboard import browser_tab, dashboard, open_page, settle
from tests.support.helpers import ROOT, hermes_session, json_server
from tests.support.screens import PAGES

pytestmark = pytest.mark.browser

# The policy stops such a request, so the attempt itself has to be noticed.
WATCH = """window.refused = [];
addEventListener('securitypolicyviolation', event => refused.push(event.blockedURI));"""
MADE_FROM_MARKUP = "img:not([src^='data:']), iframe, blink, .katex, a[href*='/bait'], a[href*=www]"


def export_with(markup, in_name):
    old, new = f"Prefers Cedar for {markup} always.", f"Keep Cedar out of {markup}."
    turns = [
        ("user", old),
        {"action": "add", "target": "user", "content": old},
        ("assistant", markup),
        ("user", new),
        {"action": "replace", "target": "user", "old_text": old, "content": new},
    ]
    return {
        "config.yaml": "memory:\n  memory_enabled: true\n",
        "memories/MEMORY.md": f"{old}\n§\n{markup}",
        "memories/USER.md": f"{new}\n§\n{markup}",
        "sessions.jsonl": hermes_session(turns, name=in_name, title=markup),
        f"skills/{in_name}/SKILL.md": f"# {markup}\n\n- {old}\n",
        f"profiles/{in_name}/memories/USER.md": old,
        f"{in_name}.json": "{",
    }


def test_no_page_turns_an_exports_text_into_markup_or_a_request(folder):
    with json_server(lambda _: (200, {})) as (listener, requests):
        bait = f"{listener}/bait"
        markup = (
            f"**bees** ![x]({bait}) [y]({bait}) <img src={bait}> <a href={bait}>z</a> <blink>b "
            f"</div><iframe src={bait}></iframe> <style>@import '{bait}'</style> $a$ :smile: "
            "www.localhost"
        )
        # A name holds no slash, but both HTML and Markdown read this as one.
        slashless = listener.removeprefix("http:").replace("/", "&#47;")
        in_name = f"![x]({slashless})<img src={slashless}><blink>"
        import_paths([folder(export_with("Plain.", "plain"))], name=in_name[:-1])
        import_paths([folder(export_with(markup, in_name))], name=in_name)
        serve = [sys.executable, "-m", "memlens", "serve", "--port"]
        with dashboard(serve, ROOT) as port, browser_tab(port) as (page, outside):
            page.route(f"{listener}/**", lambda route: route.continue_())
            page.add_init_script(WATCH)
            page.goto("/overview")
            expect(page.get_by_text("**bees** ![x]").first).to_be_visible()
            for name in PAGES:
                open_page(page, name.title())
                for where in _every_tab(page):
                    app = page.get_by_test_id("stApp")
                    assert app.locator(MADE_FROM_MARKUP).count() == 0, (name, where)
                    assert "😄" not in app.inner_text(), (name, where)
            assert (page.evaluate("refused"), outside) == ([], [])
            page.evaluate("bait => { new Image().src = bait }", bait)
            page.wait_for_function("() => refused.length == 1")
    assert requests == []


def _every_tab(page):
    """Opening one tab can bring others."""
    seen, tabs = set(), page.get_by_role("tab")
    while True:
        page.wait_for_timeout(700)
        settle(page)
        yield sorted(seen)
        if not (unseen := [name for name in tabs.all_inner_texts() if name not in seen]):
            return
        # Those drawn last lie inside the open tab, and would go with it.
        seen.add(unseen[-1])
        page.get_by_role("tab", name=unseen[-1], exact=True).first.click()
