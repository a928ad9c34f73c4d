"""An export's secrets reach no output, store or server, and a fix leaves them whole."""

import json
import sys

import pytest

import memlens
from memlens.errors import MemlensError
from memlens.eval import (
    Turn,
    build_scenario,
    check_memory,
    draft_scenario,
    grade_recorded,
    make_answerer,
    run_live,
)
from memlens.fixing.downloads import corrected_files
from memlens.fixing.plan import plan_fix
from memlens.fixing.writing import write_fix
from memlens.importing.importer import import_paths, import_uploads, reanalyse
from memlens.language.secrets import MASK
from memlens.language.statement import NOBODY
from memlens.review.guide_export import export_guide, plan_guide
from memlens.review.guide_rules import approve, write_rule
from memlens.review.verification import scenario_for
from memlens.ui.frame.links import GROUPS
from memlens.vendor.live.target import Options
from tests.support.evals import PORT, server_options
from tests.support.fixes import approved, copy_of, in_store, plan_for, tree
from tests.support.helpers import claim, completion, flagged, hermes_session, json_server, texts
from tests.support.reviewing import decided
from tests.support.screens import shown

KEY, PASSWORD, NEW_PASSWORD = "q7Rw2Lk9Zt4Xc8Vb1Nm6Hs3Jd5Fg0Py7Ua2E", "Tr0ub4dor&3", "Marma1ade#77x"
STAGING = f"Staging Postgres listens on port 5544, with the key sk-{KEY}."
WIFI = f"The wifi password is {PASSWORD}."
FILES = {
    "memories/MEMORY.md": f"{STAGING}\n§\n{WIFI}",
    "memories/USER.md": f"Keeps bees.\n§\n{WIFI}",
    "sessions.jsonl": hermes_session(
        [("user", f"{STAGING} {WIFI}"), ("assistant", f"I have noted {PASSWORD} and {KEY}.")]
    ),
}


def leaks(text):
    return [secret for secret in (KEY[:8], PASSWORD[:8], NEW_PASSWORD[:8]) if secret in text]


@pytest.fixture
def export(folder):
    return folder(FILES)


def test_no_command_file_or_request_holds_a_secret(cli, export, home, tmp_path):
    scenario = tmp_path / "port.yaml"
    scenario.write_text(build_scenario(PORT).to_yaml())
    with json_server(lambda _: completion("7001")) as (address, requests):
        commands = [
            ("import", export, "--name", "mine"),
            ("sql", "mine", "SELECT text, reverse(reverse(text)[3:]) FROM messages"),
            ("sql", "mine", "FROM records.files"),
            ("check", "mine"),
            ("why", "mine", "wifi password"),
            ("context", "mine"),
            ("fix", scenario, "--export", "mine"),
            ("eval", scenario, "--export", "mine", *server_options(address)),
            ("review", "decide", "mine", "forget", "wifi"),
        ]
        results = [cli(*command, *form) for command in commands for form in ((), ["--json"])]
    assert [result.output for result in results if result.exit_code == 2] == []
    assert leaks("".join(result.output for result in results)) == []
    assert "sk-•••" in str(requests) and leaks(str(requests)) == []
    assert leaks(str(tree(home))) == []


@pytest.mark.parametrize("page", [name for group in GROUPS.values() for name in group])
def test_no_page_shows_a_secret(visit, export, page):
    row = claim(import_paths([export]), "The wifi", "view = 'memory'")
    app = visit(page, memory=row["id"], correct=row["id"])
    assert leaks(shown(app) + str(app.main)) == []


def test_the_finding_names_each_line_also_after_another_analysis(export):
    snapshot = import_paths([export])
    query = "SELECT path, line FROM findings JOIN claims ON claim = id WHERE rule = 'secret'"
    places = snapshot.rows(f"{query} ORDER BY ALL")
    assert [place["line"] for place in places] == [1, 3, 3]
    assert reanalyse(snapshot).rows(f"{query} ORDER BY ALL") == places
    assert len(flagged(snapshot, "secret")[0]) == len(STAGING)


def test_a_server_is_never_sent_a_secret_that_was_typed():
    with json_server(lambda _: completion("Noted.")) as (address, requests):
        answerer = make_answerer("openai", address, "tiny")
        answerer.prepare(lambda *_: None)
        answerer.answer([Turn("user", WIFI)])
    assert "wifi password" in str(requests) and leaks(str(requests)) == []


def test_a_fix_keeps_the_secret_on_the_line_that_it_changes(export):
    fields = PORT | {"correction": PORT["claim"].replace("5544", "7001")}
    plan = approved(build_scenario(fields), memlens.load(export))
    write_fix(plan)
    assert leaks(json.dumps(plan.to_json())) == []
    wanted = FILES["memories/MEMORY.md"].replace("5544", "7001")
    assert (export / "memories/MEMORY.md").read_text("utf-8") == wanted


def test_a_typed_password_is_changed_or_forgotten_in_every_copy(export):
    plan = plan_for(export, WIFI, WIFI.replace(PASSWORD, NEW_PASSWORD))
    write_fix(plan)
    assert leaks(json.dumps(plan.to_json())) == []
    assert (export / "memories/USER.md").read_text("utf-8").endswith(f"is {NEW_PASSWORD}.")
    write_fix(plan_for(export, WIFI.replace(PASSWORD, NEW_PASSWORD)))
    assert (export / "memories/MEMORY.md").read_text("utf-8") == STAGING


def test_a_password_known_by_its_heading_can_be_typed_without_it(folder):
    export = folder(
        {"AGENTS.md": "Be brief.", "MEMORY.md": f"## Passwords\n- Router: {PASSWORD}\n"}
    )
    plan = plan_for(export, f"Router: {PASSWORD}", f"Modem: {PASSWORD}")
    write_fix(plan)
    assert leaks(json.dumps([plan.to_json(), plan.check.scenario.model_dump(mode="json")])) == []
    assert (export / "MEMORY.md").read_text("utf-8") == f"## Passwords\n- Modem: {PASSWORD}\n"


def test_a_fix_keeps_a_card_and_its_short_code(folder):
    line = "- Pays the Leeds gym with 4111 1111 1111 1111, CVV 737.\n"
    export = folder({"AGENTS.md": "Be brief.", "MEMORY.md": line})
    [stored] = [text for text in texts(memlens.load(export)) if "gym" in text]
    write_fix(plan_for(export, stored, stored.replace("Leeds", "York")))
    assert (export / "MEMORY.md").read_text("utf-8") == line.replace("Leeds", "York")


def test_a_fix_keeps_a_secret_in_a_store(tmp_path):
    export = copy_of("hermes", tmp_path)
    in_store(export, f"INSERT INTO facts (content) VALUES ('The hive is in Leeds, key sk-{KEY}')")
    fields = {"id": "hive", "claim": "The hive is in Leeds", "correction": "The hive is in York"}
    write_fix(approved(build_scenario(fields), memlens.load(export)))
    found = in_store(export, "SELECT content FROM facts WHERE content LIKE 'The hive%'")
    assert found == [(f"The hive is in York, key sk-{KEY}",)]


def test_a_mask_is_never_written(export):
    [mask] = MASK.findall(texts(memlens.load(export))[0])
    before = tree(export)
    with pytest.raises(MemlensError, match="mask of a password"):
        write_fix(plan_for(export, "Keeps bees.", f"Keeps wasps, and the key sk-{mask}."))
    assert tree(export) == before


def test_an_uploaded_file_with_a_secret_gets_steps_and_no_download(export):
    with (export / "memories/MEMORY.md").open("rb") as file:
        snapshot = import_uploads([("memories/MEMORY.md", file)])
    fields = PORT | {"correction": PORT["claim"].replace("5544", "7001")}
    plan = approved(build_scenario(fields), snapshot)
    assert corrected_files(plan) == {}
    assert plan.steps and any("Put the secret back" in warning for warning in plan.warnings)


def test_the_guide_is_written_beside_a_secret_but_not_offered_as_a_masked_file(export):
    rule = write_rule("Ask before booking.")
    approve(rule.id, rule.line)
    made = export_guide("hermes", snapshot := memlens.load(export))
    write_fix(plan_guide(snapshot, made))
    assert made.file_text is None
    assert (export / made.path).read_text("utf-8").startswith(FILES[made.path])


def test_a_changed_password_is_checked_and_graded_under_its_masks(export):
    probe = {"ask": "What is the wifi password?", "stale": [PASSWORD], "current": [NEW_PASSWORD]}
    fields = {"id": "wifi", "claim": WIFI, "correction": WIFI.replace(PASSWORD, NEW_PASSWORD)}
    scenario = build_scenario(fields | {"probes": [probe]})
    assert len(check_memory(scenario, memlens.load(export)).stale) == 2
    result = grade_recorded(scenario, [[f"Use {PASSWORD}.", f"Use {NEW_PASSWORD}."]])
    assert [answer.grade for answer in result.probes[0].answers] == ["stale", "current"]
    assert leaks(json.dumps(result.to_json())) == []


def test_a_drafted_test_asks_for_a_password_and_grades_it_under_its_mask(export):
    snapshot = memlens.load(export)
    [stored] = {text for text in texts(snapshot) if text.startswith("The wifi")}
    correction = WIFI.replace(PASSWORD, NEW_PASSWORD)
    fields = draft_scenario(stored, correction, NOBODY, snapshot)
    direct = fields["probes"][0]
    assert "wifi password" in direct["ask"] and direct["current"] == [NEW_PASSWORD]
    replies = [f"It is {PASSWORD}.", f"It is {NEW_PASSWORD}.", f"It is {KEY}."]
    result = grade_recorded(build_scenario(fields | {"probes": [direct]}), [replies], snapshot)
    assert [answer.grade for answer in result.probes[0].answers] == ["stale", "current", "other"]
    assert leaks(json.dumps(result.to_json())) == []


def test_a_known_password_in_a_reviews_wording_is_masked_without_its_label(export, cli):
    cli("import", export, "--name", "mine")
    wording = f"Keeps wasps, and opens the shed with {PASSWORD}."
    assert cli("review", "decide", "mine", "correct", "bees", "--wording", wording).exit_code == 0
    report = cli("review", "export", "mine").stdout
    assert "Keeps wasps" in report and leaks(report) == []


def test_a_password_can_change_in_case_alone_and_no_question_holds_a_mask():
    assert build_scenario({"id": "a", "claim": WIFI, "correction": WIFI.replace("Tr0", "tr0")})
    probes = draft_scenario(WIFI, "It is now falcon99x.", NOBODY)["probes"]
    assert probes and not any(MASK.search(probe["ask"]) for probe in probes)


def test_two_passwords_for_one_thing_are_a_conflict(load):
    both = f"{WIFI}\n§\n{WIFI.replace(PASSWORD, NEW_PASSWORD)}"
    assert flagged(load({"memories/MEMORY.md": both}), "conflict")


def test_a_live_target_is_given_masked_notes(folder, tmp_path):
    log, program = tmp_path / "seen.txt", tmp_path / "assistant.py"
    program.write_text(
        "import pathlib, sys\n"
        f"with open({str(log)!r}, 'ab') as log:\n"
        "    log.writelines(p.read_bytes() for p in pathlib.Path(sys.argv[1]).glob('*.md'))\n"
        "print('7001')\n"
    )
    snapshot = memlens.load(folder({"notes.md": f"- {STAGING}\n"}))
    options = Options(program=f"{sys.executable} {program}")
    run_live(build_scenario(PORT | {"apply": "none"}), snapshot, "command", options)
    assert "sk-•••" in log.read_text("utf-8") and leaks(log.read_text("utf-8")) == []


def test_a_secret_is_forgotten_by_its_mask_alone(export):
    snapshot = import_paths([export])
    write_fix(plan_fix(scenario_for(snapshot, decided(snapshot, "wifi", "forget")), snapshot))
    assert (export / "memories/USER.md").read_text("utf-8") == "Keeps bees."
    assert (export / "memories/MEMORY.md").read_text("utf-8") == STAGING


def test_a_private_key_in_a_note_is_masked_in_every_table(load):
    block = (
        f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{KEY}\n{KEY[::-1]}\n-----END RSA PRIVATE KEY-----"
    )
    snapshot = load({"notes.md": f"- Deploy key:\n\n{block}\n", "memories.txt": block})
    tables = str([snapshot.rows(f"FROM {table}") for table in snapshot.tables()])
    assert flagged(snapshot, "secret") and leaks(tables + tables[::-1]) == []
