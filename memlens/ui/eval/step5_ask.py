"""Step 5: the questions, asked in new chats, and the verdict."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import AnswerCache, Answerer, Result, Scenario, wording
from memlens.runtime.progress import Progress
from memlens.ui.eval import answers, ask_model, checks, questions, report, running
from memlens.ui.eval.ask_live import live_run
from memlens.ui.eval.ask_own import pasted_run
from memlens.ui.eval.checks import MemoryNow
from memlens.ui.eval.judge import on_answers
from memlens.ui.eval.running import PlannedRun
from memlens.ui.eval.state import REHEARSAL, Flow, FlowStep
from memlens.ui.eval.step3_edits import approved_plan
from memlens.ui.frame import address, work
from memlens.ui.widgets import markup
from memlens.ui.widgets.server_form import server_form

BUILTIN, OWN, SERVER = "The built-in model", "My own assistant", "Another model"
LIVE = "The real software"
NOW, WAYS = "Memory as it is now", "Rehearsal: each way of fixing it"


def ask(flow: Flow, now: MemoryNow | None, bar: DeltaGenerator) -> None:
    snapshot = now.snapshot if now else None
    scripted = flow.form.scenario(questions.complete(flow.form))
    scenario = evaluation.as_exported(scripted)
    running.follow(flow)
    top, verdict, choices = st.container(), st.container(), st.container()
    with choices.container(horizontal=True, gap="large"):
        who = _who(now)
        memory = _which_memory(flow, now, who)
    with verdict:
        tested = _tested(flow, now, memory, scenario) if now else []
    if tested is None:
        return
    plans = [checks.with_questions(checked, scenario, snapshot) for checked in tested if snapshot]
    name = repr(
        (scenario, [(p.snapshot, p.check.scenario, checks.outline(p.check)) for p in plans])
    )
    with choices:
        try:
            run, judge = _run(flow, who, scenario, now, plans, name)
        except MemlensError as error:
            run, judge = PlannedRun("Ask the questions", "", None), None
            markup.error(str(error))
    results = running.answered(flow, name)
    if memory == REHEARSAL:
        flow.next_button(bar, "Write it for real", FlowStep.WRITE, main=bool(results))
    elif now and now.check.state not in ("clean", "unknown"):
        label = "Check the copies" if now.check.state == "unsure" else "Fix it"
        flow.next_button(bar, label, FlowStep.COPIES, main=bool(results))
    running.run_button(flow, run if scenario.probes else run._replace(ask=None), name, bar)
    title = f"The questions ({len(scenario.probes)})"
    with st.expander(
        "Edit the questions" if who == OWN else title, who != OWN or not scenario.probes
    ):
        questions.question_form(flow.form, snapshot)
    # Beside the replies that it can grade, if there are any, and otherwise beside the questions.
    with top if any(map(evaluation.to_grade, results)) else st.container():
        on_answers(flow, scenario, snapshot, results)
    with verdict:
        if not _verdict(results, judge):
            _not_yet(plans)
        if not scenario.probes:
            st.info("Add a question first. Only answers show that the correction worked.")


def _who(now: MemoryNow | None) -> str:
    if not now or now.check.state == "unknown":
        return OWN
    options = [BUILTIN, OWN, SERVER, LIVE]
    return st.radio(
        "Who answers",
        options,
        horizontal=True,
        key=address.key_of("answerer"),
        bind="query-params",
        persist_state="session",
    )


def _which_memory(flow: Flow, now: MemoryNow | None, who: str) -> str:
    """Ask which memory to test. Only a model can be given a copy that memlens has changed."""
    if not now or who in (OWN, LIVE) or now.check.state not in ("stale", "missing"):
        return NOW
    scripted = wording.tested(now.scenario)
    options = [NOW, REHEARSAL, *[scripted] * (now.scenario.apply != "none"), WAYS]
    at = options.index(flow.asked_of) if flow.asked_of in options else 0
    key = f"{flow.key} asked of"
    flow.asked_of = st.selectbox("Which memory it gets", options, at, key=key, width=310)
    return flow.asked_of


def _tested(flow: Flow, now: MemoryNow, memory: str, scenario: Scenario) -> list[Result] | None:
    if memory == REHEARSAL:
        plan = approved_plan(flow, now)
        return checks.rehearsed(plan) if plan else None
    if memory == WAYS:
        own = now.scenario.model_copy(update={"probes": scenario.probes})
        return checks.ways(own, now.snapshot)
    return [now.result] if memory == NOW else checks.as_scripted(now)


def _run(
    flow: Flow, who: str, scenario: Scenario, now: MemoryNow | None, plans: list[Result], name: str
) -> tuple[PlannedRun, Answerer | None]:
    """Draw the chosen answerer's fields. Returns its run, and a model for second opinions."""
    if not now:
        return pasted_run(scenario, None, None), None
    if who == OWN:
        return pasted_run(scenario, now.snapshot, plans[0]), None
    if who == LIVE:
        return live_run(scenario, now.snapshot, bool(flow.fix)), None
    answerer = ask_model.builtin() if who == BUILTIN else server_form()
    run = ask_model.model_run(answerer, plans, now.snapshot, name)
    return run, answerer if who == SERVER else None


def _not_yet(plans: list[Result]) -> None:
    if plans[1:]:
        answers.ways_table(plans)
    elif plans:
        report.memory_line(plans[0])


def _verdict(results: list[Result], judge: Answerer | None) -> bool:
    """Draw the verdict and the answers. False if there are none."""
    if not results:
        return False
    result = results[0]
    replies = [answer for way in results for outcome in way.probes for answer in outcome.answers]
    if replies and not any(reply.text for reply in replies):
        markup.error(f"No question was answered. {replies[0].error}")
        return False
    if results[1:]:
        answers.ways_table(results)
        titles = {wording.tested(way.check.scenario): way for way in results}
        result = titles[st.selectbox("Show the answers for", list(titles))]
    answers.grades_wanted(result)
    if not results[1:]:
        report.verdict(result)
    report.live_changes(result)
    if result.live:
        report.copies("Old copies that can still reach an answer", result.check.stale)
    # A second opinion is asked for below the answers, but shown in them.
    drawn = st.container()
    if judge and not (result.is_recorded or result.live):
        _second_opinion(result, judge)
    with drawn:
        answers.answers(result)
    if not result.run:
        markup.warning("This run could not be saved. Download it to keep it.")
    answers.downloads(results)
    st.subheader("Ask again", anchor=False)
    return True


def _second_opinion(result: Result, judge: Answerer) -> None:
    def judge_all(progress: Progress) -> None:
        evaluation.add_second_opinions(result, judge, progress, AnswerCache(export=result.export))
        evaluation.save_run(result)

    name = f"judging {result.run}"
    explained = "Sends it the questions and answers. Its grades are shown, but decide nothing."
    if st.button("Ask this model for a second opinion on the grades", help=explained):
        work.start(name, "Asking for a second opinion", judge_all)
    work.outcome(name)
