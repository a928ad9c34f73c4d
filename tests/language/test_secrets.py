"""Which text is masked. Every key here is invented."""

import re
from itertools import islice, product
from string import ascii_lowercase

import pytest

from memlens.language.secrets import MASK, has_secret
from memlens.loaders import layouts
from memlens.reading.masking import hidden_in, mask_records, masked, unmasked
from memlens.records import Claim, Message, Records
from tests.support.helpers import DATA, column, flagged, texts

RANDOM = "q7Rw2Lk9Zt4Xc8Vb1Nm6Hs3Jd5Fg0Py7Ua2E"
BLOCK = "-----BEGIN RSA " + "PRIVATE KEY-----{0}{1}{0}Zq8w=={0}-----END RSA PRIVATE KEY-----"
SECRETS = [
    *(
        (f"Use {start}{{}} for it.", RANDOM)
        for start in ("sk-", "sk-proj-", "sk_live_", "ghp_", "glpat-", "xoxb-", "hf_", "AIza")
    ),
    ("The id is AKIA{}.", RANDOM[:16].upper()),
    ("eyJ{}", f"{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
    ("Bot 123456789:AA{}", RANDOM),
    ('curl -H "Authorization: Bearer {}" there', RANDOM),
    ("Authorization: Basic {}", "YWRhOm1hcm1hbGFkZTQy=="),
    ("https://tides.test/v1?day=3&access_token={}&units=m", RANDOM),
    ("https://files.test/a.pdf?X-Amz-Signature={}", RANDOM),
    ("https://hooks.slack.com/services/{}", f"T01/B02/{RANDOM}"),
    ("postgres://ada:{}@db.internal/shop", "marmalade"),
    ("AWS_SECRET_ACCESS_KEY={}", f"{RANDOM}/x+Y"),
    ('{{"clientSecret": "{}"}}', RANDOM),
    ("The wifi password is {}.", "hunter22"),
    ("I changed my password to {}, by the way", "Tr0ub4dor&3"),
    ("The password for the shop router is {}", "plum-otter-lantern-brook"),
    ('The passphrase is "{}"', "plum otter lantern"),
    ("App password: {}", "qhxwplmzrtkvbnde"),
    ("| Password | {} |", "hunter22"),
    ("**PIN:** {}", "4821"),
    ("My pin is {}.", "4821"),
    ("The bank PIN is\n{} now.", "4821"),
    ("postgres://ada:{}@db.internal/shop", "pa55@word9"),
    *(("The wifi password is {}.", word) for word in ("$unshine42", "Größe2024x", "2024-summer")),
    *(
        (f"{lead}{{}}", "hunter22x")
        for lead in (
            *("Password for ada@corp.test is ", "Wifi password (guest): ", "Password - "),
            *("password is set to ", "password    = ", "Password:\n", "Passwords: ", "DB_PASS="),
        )
    ),
    *(
        (frame, "Kestrel2291")
        for frame in (
            *("Her password was changed to {}.", "Password for Anna’s laptop is {}."),
            *("Router password — {}", "The password is ‘{}’", "Password (Wi-Fi): {}"),
            *('{{\\"password\\": \\"{}\\"}}', "Moved the wifi password to {} today."),
        )
    ),
    *(("Password: {}", word) for word in ("$Merlin8842", "Kestrel£2291", "YourMum1984!")),
    ("Pin: {}", "4821"),
    ("密码：{}", "Tr0ub4dor!"),
]


def in_records(*texts, context=None):
    place = {"view": layouts()["plain"].views[0], "path": "a.md", "reach": "standing"}
    said = {"id": "m", "native_id": None, "session": "s", "time": None, "path": "b", "position": 0}
    records = Records(
        claims=[Claim(text=texts[0], context=context, **place)],
        messages=[Message(speaker="user", text=text, **said) for text in texts[1:]],
    )
    mask_records(records)
    return [row.text for row in (*records.claims, *records.messages)]


@pytest.mark.parametrize(("frame", "secret"), SECRETS)
def test_the_secret_alone_is_masked_at_its_own_length(frame, secret):
    text = frame.format(secret)
    shown = masked(text)
    [mask] = MASK.findall(shown)
    assert (shown, len(mask)) == (frame.format(mask), len(secret))
    assert in_records(text) == [shown] == [masked(shown)]
    assert has_secret(shown)
    assert unmasked(shown, hidden_in(shown, text)) == text


# One case a line, model-labelled: ⟦ ⟧ surround each secret, and ⏎ stands for a line break.
FORMS = (DATA / "secret-forms.txt").read_text("utf-8").splitlines()


def plain_and_wanted(form):
    form = form.replace("⏎", "\n")
    return re.sub("[⟦⟧]", "", form), re.sub("⟦.*?⟧", "▇", form)


@pytest.mark.parametrize("form", FORMS)
def test_everyday_forms_are_masked_and_their_look_alikes_are_left(form):
    text, wanted = plain_and_wanted(form)
    shown = masked(text)
    assert MASK.sub("▇", shown) == wanted
    assert masked(shown) == shown
    assert unmasked(shown, hidden_in(shown, text)) == text


def test_no_table_of_an_import_holds_any_of_those_secrets(load):
    forms = [form for form in FORMS if "⟦" in form]
    snapshot = load({f"{n}.md": plain_and_wanted(form)[0] for n, form in enumerate(forms)})
    query = "SELECT path, text FROM claims UNION ALL SELECT path, text FROM passages"
    for row in snapshot.rows(f"{query} UNION ALL SELECT path, text FROM records.files"):
        form = forms[int(row["path"].removesuffix(".md"))]
        outside = plain_and_wanted(form)[1]
        held = [secret for secret in re.findall("⟦(.*?)⟧", form) if secret in (row["text"] or "")]
        assert [secret for secret in held if secret not in outside] == []


def test_a_file_and_its_statements_get_the_same_masks(load):
    snapshot = load(
        {"a.md": "# Passwords\n## Work\n- VPN: marmalade\n\n# Food\n- Likes marmalade."}
    )
    [whole] = column(snapshot, "SELECT text FROM records.files")
    assert all(text in whole for text in texts(snapshot))
    assert [MASK.sub("M", text) for text in texts(snapshot)] == ["VPN: M", "Likes marmalade."]


def test_personal_numbers_have_a_rule_of_their_own(load):
    notes = "- Pays with 4111 1111 1111 1111.\n- The door code is 4821.\n- Lives in flat 4821.\n"
    snapshot = load({"notes.md": notes})
    shown = {rule: MASK.sub("M", *flagged(snapshot, rule)) for rule in ("personal-data", "secret")}
    assert shown == {"personal-data": "Pays with M.", "secret": "The door code is M."}


def test_a_pattern_in_a_skill_is_no_finding(load):
    script = r"""TOKEN=$(grep hub ~/.git-credentials | sed 's|https://[^:]*:\([^@]*\)@.*|\1|')"""
    skill = f"---\nname: git\ndescription: Push\n---\n```bash\n{script}\n```\n"
    snapshot = load({"memories/MEMORY.md": "Keeps bees.", "skills/git/SKILL.md": skill})
    assert flagged(snapshot, "secret") == []


@pytest.mark.parametrize(
    ("start", "rest"),
    [
        ("", "0123456789abcdef0123456789abcdef-us12"),
        ("SG.", f"{RANDOM[:22]}.{RANDOM}{RANDOM[:7]}"),
        ("AccountKey=", f"{RANDOM}{RANDOM}{RANDOM[:14]}=="),
        *((start, RANDOM) for start in ("gsk_", "xai-", "github_pat_", "GOCSPX-", "newsvc_")),
    ],
)
def test_a_key_needs_no_label(start, rest):
    assert MASK.sub("M", masked(f"Use {start}{rest} there.")) == f"Use {start}M there."


@pytest.mark.parametrize("gap", ["\n", "\\n", " "])
def test_a_private_key_keeps_its_lines(gap):
    shown = masked(BLOCK.format(gap, f"{RANDOM}{gap}{RANDOM[::-1]}"))
    assert MASK.sub("M", shown) == BLOCK.format(gap, f"M{gap}M").replace("Zq8w==", "M")


@pytest.mark.parametrize(
    "text",
    [
        f"Signing certificate (`{':'.join(['4F', 'A2', '9C', '07'] * 8)}`), for the store build.",
        "Fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8.",
        "sha256: 2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
        "Session 550e8400-e29b-41d4-a716-446655440000, order ORD-2026-000481.",
        "https://shop.test/list?key=name&page=2&id=550e8400e29b41d4a716446655440000",
        f"next_page_token: {RANDOM}",
        "Reads the sk-learn-notes-for-2026-and-later file.",
        "The password is case-sensitive, and the secret is patience.",
        "The bearer responsibilities-and-duties are listed.",
        "Reset the password on 2026-04-02; the password is 2FA-protected.",
        "password = form['password1']",
        "password = request.form2",
        "Send the password to ada92@corp.test when she asks.",
        "The password is AES256-encrypted. Reset password 10:30am tomorrow.",
        "She changed her password 2025-03-01T10:00 and logged out.",
        "pwd is projects/garden2, or on Windows pwd: C:\\Users\\ada2",
        "The k8s secret prod-db-credentials-2024-v2 holds the login.",
        "A key file opens with -----BEGIN " + "PRIVATE KEY----- and is kept offline.",
        "Forgot the password to Windows11 on the old laptop.",
        "Send the password to @alice-ops2 only.",
        "Password: your_password1, or password=YOURPASSWORD1",
        "Pin 2024 to the top of the list.",
        "Card •••• 4821 is the usual one.",
    ],
)
def test_ordinary_text_hashes_and_ids_are_left(text):
    assert in_records(text) == [text] == [masked(text)]


def test_a_secret_is_masked_where_it_is_repeated_without_its_label_or_cut_short():
    shown = in_records(f"Tide key: sk-{RANDOM}", f"Saved {RANDOM}.", f"It starts {RANDOM[:14]}…")
    assert [MASK.sub("M", text) for text in shown] == ["Tide key: sk-M", "Saved M.", "It starts M…"]


def test_a_password_that_is_a_word_is_not_masked_elsewhere():
    shown = in_records("postgres://ada:marmalade@db/shop", "Likes marmalade.")
    assert shown[1] == "Likes marmalade."


def test_a_heading_says_that_a_bare_value_is_a_password():
    shown = in_records("Router: hunter22", "Try hunter22", context="Passwords")
    assert [MASK.sub("M", text) for text in shown] == ["Router: M", "Try M"]


def test_masks_tell_secrets_apart_and_differ_between_data_folders(monkeypatch, tmp_path):
    texts = [f"The PIN is {pin}" for pin in range(4820, 4830)]
    here = list(map(masked, texts))
    monkeypatch.setenv("MEMLENS_HOME", str(tmp_path / "another"))
    assert len(set(here)) > 5
    assert list(map(masked, texts)) != here


@pytest.mark.parametrize(
    ("label", "secret"), [("PIN", "4821"), ("password", "hunter22"), ("password", "Tr0ub4dor&3")]
)
def test_no_ordinary_word_is_taken_for_a_masked_secret(label, secret):
    spellings = islice(product(ascii_lowercase, repeat=len(secret)), 30_000)
    words = " ".join(map("".join, spellings))
    like = masked(f"The {label} is {secret}")
    assert masked(f"{words} {secret}", like) == f"{words} {MASK.findall(like)[0]}"


def test_no_two_passwords_share_a_mask():
    assert len({masked(f"Password: hunter{number:04}") for number in range(2_000)}) == 2_000


def test_a_mask_is_not_undone_by_guessing():
    shown = masked("The password is hunter22")
    assert unmasked(shown, ["marmalade42"]) is None
    assert hidden_in(shown, "The password is marmalade42") is None


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Bank: p@ssw0rd99", "Bank: M"),
        ("Router: Tiger77yz.", "Router: M."),
        ('Gym: "blue horse"', 'Gym: "M"'),
        ("Wifi: 48213377", "Wifi: M"),
        ("Lemur33cd", "M"),
        ("Gmail account: Toucan5521", "Gmail account: M"),
        ("Apple ID: Toucan5521", "Apple ID: M"),
        ("Portal: Toucan5521", "Portal: M"),
        ("Home wifi - Avocet7781", "Home wifi - M"),
        ("Radio: Dunlin6642 (family plan)", "Radio: M (family plan)"),
        ("Mail server: smtp2.corp.test", "Mail server: smtp2.corp.test"),
        ("Account: alice2024", "Account: alice2024"),
        ("Username: alice2024", "Username: alice2024"),
        ("Bank: unchanged", "Bank: unchanged"),
    ],
)
def test_under_that_heading_only_passwords_are_masked(line, shown):
    assert MASK.sub("M", in_records(line, context="Passwords")[0]) == shown
