"""Memory that a session's start leaves out, and memory that a write took away."""

import pytest

import memlens
from memlens.context import Session, context_builder
from memlens.fixing.writing import write_fix
from memlens.reading.collector import Collector
from memlens.reports.loading import loading
from tests.loaders.test_openclaw import LOG, NOTE, facts, release, state_folder, transcript
from tests.support.evals import PORT, run
from tests.support.fixes import plan_for
from tests.support.helpers import claim, column, flagged, texts, warnings

OLD, NEW = PORT["claim"], PORT["correction"]
FACT = "Never book lessons on Sundays."
GUT, SATURDAYS, PDF = "Prefers gut strings.", "Stopped teaching on Saturdays.", "Prefers PDF bills."
FLUSH = "Pre-compaction memory flush. Store durable memories now."


def with_cut(fact, name, version, **files):
    files = {name: f"{facts(20)}- {fact}\n{facts(10)}", **files}
    return state_folder(files, **release(version, bootstrapMaxChars=600))


@pytest.mark.parametrize(
    ("name", "version", "is_searched"),
    [
        ("MEMORY.md", "2026.3.28", True),
        ("USER.md", "2026.6.1", False),
        ("USER.md", "2026.8.1", True),
        ("SOUL.md", "2026.9.6", False),
    ],
)
def test_a_cut_copy_is_stale_only_where_search_finds_it(load, name, version, is_searched):
    snapshot = load(with_cut(OLD, name, version, **{"AGENTS.md": f"- {NEW}\n"}))
    context = context_builder(snapshot).build("Which port does staging use?")
    assert OLD in flagged(snapshot, "cut") and OLD not in context.standing
    assert (OLD in context.retrieved) == is_searched
    assert (run(snapshot, None, apply="none").check.state == "stale") == is_searched
    assert bool(loading(snapshot).never) != is_searched


@pytest.mark.parametrize(
    ("question", "is_found"),
    [("What port does staging use?", True), ("How to log in?", False)],
)
def test_a_cut_correction_needs_a_question_that_finds_it(load, question, is_found):
    snapshot = load(with_cut(NEW, "MEMORY.md", "2026.9.6"))
    result = run(snapshot, apply="none", probes=[PORT["probes"][0] | {"ask": question}])
    assert (result.check.state, result.retrieved) == ("clean", is_found)
    assert (result.verdict == "propagated") == is_found


def test_a_fix_does_not_lean_on_a_cut_correction(folder):
    files = {"MEMORY.md": f"- {OLD}\n{facts(20)}- {NEW}\n{facts(10)}"}
    root = folder(state_folder(files, **release("2026.6.1", bootstrapMaxChars=600)))
    write_fix(plan_for(root, OLD, NEW))
    assert "7001" in context_builder(memlens.load(root)).build().standing


def linked(folder, version, name, target):
    root = folder(state_folder({"memory/a.md": "- Owns a cello.\n"}, **release(version)))
    link = root / "workspace" / name
    (file := link.parent / target).parent.mkdir(exist_ok=True)
    file.write_text(f"- {FACT}\n", encoding="utf-8")
    link.symlink_to(target)
    return root


@pytest.mark.parametrize(
    ("version", "name", "target", "is_followed"),
    [
        ("2026.6.1", "MEMORY.md", "../vault/kept.orig", False),
        ("2026.6.1", "MEMORY.md", "vault/kept.orig", True),
        ("2026.9.6", "MEMORY.md", "vault/kept.orig", False),
        ("2026.6.1", "memory/b.md", "../kept.orig", False),
    ],
)
def test_a_link_that_openclaw_does_not_follow_is_withheld(
    folder, version, name, target, is_followed
):
    snapshot = memlens.load(linked(folder, version, name, target))
    assert flagged(snapshot, "withheld") == ([] if is_followed else [FACT])
    assert (FACT in context_builder(snapshot).build("lessons on Sundays").text) == is_followed


def test_a_link_out_of_the_import_is_not_read_but_is_explained(folder):
    root = linked(folder, "2026.6.1", "MEMORY.md", "../vault/kept.orig")
    snapshot = memlens.load(root / "workspace")
    assert "OpenClaw does not load MEMORY.md" in warnings(snapshot)
    assert FACT not in texts(snapshot)


def on(model, version="2026.9.6", harness=None, **more):
    models = {model: {"agentRuntime": {"id": harness}}}
    settings = release(version, model={"primary": model}, models=models) | more
    return state_folder({"MEMORY.md": f"- {FACT}\n"}, **settings)


@pytest.mark.parametrize(
    ("files", "reach", "questions"),
    [
        (on("openai/gpt-5.5", harness="codex"), "retrievable", 0),
        (on("openai/gpt-5.5", harness="openclaw"), "standing", 0),
        (
            on("openai/gpt-5.5", models={"providers": {"openai": {"agentRuntime": {"id": "pi"}}}}),
            "standing",
            0,
        ),
        (on("openai/gpt-5.5"), "retrievable", 1),
        (on("openai/gpt-5.5", "2026.5.12", "codex"), "standing", 0),
        (on("local/small"), "standing", 0),
    ],
)
def test_the_codex_harness_searches_memory_instead(load, files, reach, questions):
    snapshot = load(files)
    context = context_builder(snapshot, Session()).build("lessons on Sundays")
    assert claim(snapshot, FACT)["reach"] == reach
    assert FACT in (context.standing if reach == "standing" else context.retrieved)
    assert len(snapshot.rows("FROM choices")) == questions
    [known] = column(snapshot, "SELECT known FROM views WHERE name = 'memory'")
    assert (known == "ran") == (reach == "standing")


def test_the_person_can_say_that_it_is_not_codex(load, monkeypatch):
    monkeypatch.setattr(Collector, "choose", lambda *asked: asked[-1][1])
    assert claim(load(on("openai/gpt-5.5")), FACT)["reach"] == "standing"


def write(*lines, result="Successfully wrote 80 bytes"):
    return "write", {"path": NOTE, "content": "".join(f"- {line}\n" for line in lines)}, result


def shell(sign):
    return "exec", {"command": f"echo '- {PDF}' {sign} {NOTE}"}, ""


@pytest.mark.parametrize(
    ("prompt", "second", "lost"),
    [
        (FLUSH, write(PDF), [GUT, SATURDAYS]),
        (FLUSH, shell(">"), [GUT, SATURDAYS]),
        (FLUSH, write(GUT, PDF), [SATURDAYS]),
        (FLUSH, shell(">>"), []),
        (FLUSH, write(PDF, result=f"Appended content to {NOTE}."), []),
        (FLUSH, (*write(PDF), True), []),
        ("Take out the line on Saturdays.", write(GUT, PDF), []),
    ],
)
def test_a_write_of_the_whole_file_loses_what_it_leaves_out(load, prompt, second, lost):
    log = transcript(
        ("user", "I prefer gut strings, and have stopped teaching on Saturdays."),
        write(GUT, SATURDAYS),
        ("user", "I prefer PDF bills."),
        ("assistant", "Noted."),
        ("user", prompt),
        second,
    )
    snapshot = load(state_folder({NOTE: f"- {PDF}\n"}) | {LOG: log})
    assert sorted(column(snapshot, "SELECT text FROM losses WHERE kind = 'dropped'")) == lost
    assert texts(snapshot, "status = 'superseded'") == []
