import pytest
from memlens.loaders.openclaw import stock

from memlens.language.junk import junk_kind
from memlens.language.secrets import MASK, has_secret
from tests.support.helpers import column, flagged, texts

# Made up here, so that no scanner takes this file for a leak.
RANDOM = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0hJ2kL4"
WORKSPACE = {"SOUL.md": "Be calm.", "IDENTITY.md": "- Name: Pip", "memory/2026-04-16.md": "- Rain"}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("TypeError: cannot read properties of undefined", "error"),
        ("Error: connect ECONNREFUSED", "error"),
        ("429 Too Many Requests", "error"),
        ('{"ok": true, "items": []}', "tool output"),
        ("Process exited with code 0", "tool output"),
        ("You are a helpful assistant. Answer briefly.", "prompt"),
        ("<system-reminder>Mind the budget</system-reminder>", "prompt"),
        ("Reflections: Theme: `user` kept surfacing across 40 memories.", "dream"),
        ("Got it! Let me know if you need anything else.", "pleasantry"),
        ("好的，收到", "pleasantry"),
        ("[object Object]", "empty"),
        ("No relevant memories found.", "empty"),
        ("Error: EACCES on deploy means that the key has expired.", None),
        ("You are a nurse in Leeds.", None),
        ("Thanks people by post.", None),
        ("Hello Kitty is her favourite.", None),
        ("System: Debian 12", None),
        ("Let me know before you book anything.", None),
    ],
)
def test_kinds_of_junk(text, kind):
    assert junk_kind(text) == kind


def test_junk_is_one_card_for_each_kind_and_file(load):
    entries = ["Keeps bees.", "Error: socket hang up", "ValueError: bad input", "Happy to help!"]
    rows = [
        {"id": str(number), "memory": text, "user_id": "ada", "hash": "h"}
        for number, text in enumerate(entries)
    ]
    snapshot = load({"memories.json": {"results": rows}})
    assert flagged(snapshot, "junk") == entries[1:]
    assert set(column(snapshot, "SELECT headline FROM findings WHERE rule = 'junk'")) == {
        "2 memories in memories.json are error messages",
        "“Happy to help!” is only a pleasantry",
    }


def test_machine_output_is_junk_where_it_loads_and_a_passage_in_a_note(load):
    line = '- {"ok": true}\n'
    snapshot = load(WORKSPACE | {"MEMORY.md": line, "memory/2026-04-16.md": line})
    assert flagged(snapshot, "junk") == texts(snapshot, "contains(text, 'ok')") == ['{"ok": true}']


def test_a_promotion_of_dream_output_is_junk_once_and_not_the_persons(load):
    text = "Reflections: Theme: `bees` kept surfacing across 9 memories."
    score = "[score=0.81 recalls=0 avg=0.6 source=memory/dreaming/rem/2026-04-01.md:3-3]"
    snapshot = load(WORKSPACE | {"MEMORY.md": f"- {text} {score}\n"})
    [origin] = column(
        snapshot, "SELECT origin FROM findings JOIN claims ON claim = id WHERE rule = 'junk'"
    )
    assert origin != "user"


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"Use {start}{RANDOM}"
            for start in ("sk-", "sk_live_", "ghp_", "glpat-", "xoxb-", "hf_")
        ),
        f"密钥是AIza{RANDOM}",
        f"AKIA{RANDOM[:16].upper()}",
        f"Authorization: Bearer {RANDOM}",
        f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
        f"AWS_SECRET_ACCESS_KEY={RANDOM}",
        f'"apiKey": "{RANDOM}"',
        f"The token for the tide API is {RANDOM}",
        f"https://hooks.slack.com/services/T01/B02/{RANDOM}",
        "postgres://ada:marmalade@db.internal/shop",
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
        "The wifi password is hunter22",
        'The passphrase is "correct horse battery"',
        "Log in as ada, password `hunter22`",
        f"Speech密钥：{RANDOM}",
        "Bank PIN is 4821",
        "密码：Tr0ub4dor!",
        "비밀번호는 hunter22",
    ],
)
def test_the_usual_secrets(text):
    assert has_secret(text)


@pytest.mark.parametrize(
    "text",
    [
        "The password is stored in 1Password.",
        "Password: 1Password",
        "API key: $OPENAI_API_KEY",
        "token: GITHUB_TOKEN_2",
        "api_key = os.environ['KEY_2']",
        "Secret: ~/.config/app/key2.json",
        "Changed the password 2026-04-02.",
        "Token: 128k-context",
        f"The key starts sk-{RANDOM[:22]}...",
        "OPENAI_API_KEY=sk-your-key-goes-here-123456",
        "postgres://user:password@localhost/db",
        "Works on the task-scheduler-for-2026-planning branch.",
    ],
)
def test_what_only_mentions_a_secret(text):
    assert not has_secret(text)


def test_a_key_in_code_that_loads_is_found_on_its_line(load):
    snapshot = load(
        WORKSPACE | {"TOOLS.md": f"Set up:\n\n```\ncd app\nexport API_KEY={RANDOM}\n```"}
    )
    query = "SELECT path, line FROM findings JOIN claims ON claim = id WHERE rule = 'secret'"
    assert snapshot.rows(query) == [{"path": "TOOLS.md", "line": 5}]
    assert RANDOM not in str(snapshot.rows("FROM findings"))


def test_stock_text_that_loads_can_conflict_with_the_persons_rule(load, monkeypatch):
    template = "- Commit and push your own changes.\n- Mind the gap.\n"
    monkeypatch.setattr(stock, "_known", lambda: stock.fingerprints("AGENTS.md", template))
    own = "- Never commit and push your own changes.\n- Push notifications are off.\n"
    snapshot = load(WORKSPACE | {"AGENTS.md": template, "MEMORY.md": own})
    assert flagged(snapshot, "conflict") == ["Never commit and push your own changes."]
    assert "AGENTS.md, line 1" in column(snapshot, "SELECT detail FROM findings")[0]


def test_an_undated_memory_expires_only_on_a_day_just_gone(load):
    lines = ["No deployments until 2 April", "Essay is due 1 November", "Flies to Oslo tomorrow"]
    snapshot = load(WORKSPACE | {"MEMORY.md": "".join(f"- {line}\n" for line in lines)})
    assert flagged(snapshot, "expired") == lines[:1]


def test_a_field_under_two_headings_is_no_duplicate(load):
    notes = "## Shop\n- Owner: Ada\n- Quote in euros.\n## Farm\n- Owner: Ada\n- Quote in euros.\n"
    assert flagged(load({"notes.md": notes}), "duplicate") == ["Quote in euros."] * 2


def test_two_statements_about_one_path_are_no_duplicates(load):
    path = "/srv/ada/sites/shop/public"
    assert (
        flagged(
            load({"a.md": f"- Site: {path}\n- Publish the site with rsync {path}"}), "duplicate"
        )
        == []
    )


def test_a_finished_deadline_has_not_expired(load):
    notes = "## Open\n- Essay due 2026-04-02\n## Completed\n- Tax return due 2026-04-01\n"
    assert flagged(load(WORKSPACE | {"MEMORY.md": notes}), "expired") == ["Essay due 2026-04-02"]


def test_a_heading_can_say_that_a_value_is_a_password(load):
    notes = (
        "## Passwords\n- Router: hunter22\n- Manager: Bitwarden\n## Names\n- Forum: beekeeper22\n"
    )
    [shown] = flagged(load({"notes.md": notes}), "secret")
    assert MASK.fullmatch(shown.removeprefix("Router: "))
