"""Choosing who answers the questions, asking them, and showing what came back."""

import os

import streamlit as st

from memlens import eval as evaluation
from memlens.errors import MemlensError
from memlens.eval import SERVERS, AnswerCache, Answerer, Result, Scenario, wording
from memlens.models import download
from memlens.progress import Progress, part_of
from memlens.store.snapshot import Snapshot
from memlens.ui import eval_answers, eval_report, kept_results, markup, work
from memlens.ui.links import PageName
from memlens.ui.live_run import live_run
from memlens.ui.markup import show
from memlens.ui.recorded_form import recorded_form
from memlens.ui.worked_out import worked_out

BUILTIN, OWN, SERVER = "The built-in model", "My own assistant", "Another model"
LIVE = "The real software"
_CAPTIONS = {
    BUILTIN: "A small stand-in. No set-up.",
    OWN: "You ask it, and paste its replies.",
    SERVER: "Ollama, llama.cpp or an API.",
    LIVE: "Told and asked, on a scratch copy.",
}


def ask(
    scenario: Scenario, snapshot: Snapshot | None, checked: Result | None, page: PageName
) -> None:
    """`checked` is the memory check, which a model's sessions are built from."""
    who = OWN
    if snapshot and checked and checked.check.state != "unknown":
        who = st.radio(
            "Who answers",
            list(_CAPTIONS),
            captions=list(_CAPTIONS.values()),
            horizontal=True,
            key="answerer",
            persist_state="session",
        )
    elif snapshot:
        markup.caption("This export holds nothing on it for a model to use, so ask your assistant.")
    if who == OWN or not (snapshot and checked):
        recorded_form(scenario, snapshot, checked)
        _results(kept_results.answered(scenario), None)
        return
    if who == LIVE:
        live_run(scenario, snapshot, page)
        return
    try:
        answerer = _builtin() if who == BUILTIN else _server()
    except MemlensError as error:
        answerer = None
        markup.error(str(error))
    _run(checked, snapshot, answerer, page)
    _results(kept_results.answered(checked), answerer if who == SERVER else None)


def _builtin() -> Answerer | None:
    fetch = f" The first run downloads it from huggingface.co ({download.DOWNLOAD_MB} MB)."
    markup.caption(
        "The built-in model is a small stand-in for your own: it shows what this memory does to a "
        "model, not what your assistant would say. It runs on this computer, in a minute or two."
        + ("" if download.is_ready() else fetch)
    )
    return evaluation.make_answerer("builtin")


def _server() -> Answerer | None:
    kind, address, model, key = st.columns([3, 3, 2, 2])
    name = kind.selectbox(
        "Where it runs",
        list(SERVERS),
        format_func=lambda name: SERVERS[name].title,
        key="server",
        persist_state="session",
    )
    usual = evaluation.usual_address(name)
    url = address.text_input(
        "Address",
        placeholder=usual or "https://…/v1",
        key=f"{name} address",
        persist_state="session",
    )
    chosen = model.text_input("Model's name", key=f"{name} model", persist_state="session")
    variable = SERVERS[name].key_variable
    secret = key.text_input(
        "API key, if needed",
        type="password",
        placeholder=f"From {variable}" if os.environ.get(variable) else None,
        help="It is never stored.",
        key=f"{name} key",
        autocomplete="off",
    )
    if not (url or usual) or not (chosen or name == "llama.cpp"):
        markup.caption(f"Fill in {'' if url or usual else 'the address and '}the model's name.")
        return None
    return evaluation.make_answerer(name, url, chosen, secret)


def _run(checked: Result, snapshot: Snapshot, answerer: Answerer | None, page: PageName) -> None:
    with st.container(horizontal=True, gap="medium"):
        every_way = st.checkbox("Try every way of fixing it", disabled=bool(checked.earlier))
        fresh = st.checkbox("Ask again, instead of reusing earlier answers")
    plans: list[Result] = [checked]
    if every_way and not checked.earlier:
        plans = kept_results.ways(checked.check.scenario, snapshot) or []
    label = "Ask the questions"
    if answerer and answerer.remote_host and plans:
        label = markup.literal(f"Send to {answerer.remote_host} and ask")
        _disclose(plans, answerer.remote_host)

    def run_all(progress: Progress) -> list[Result]:
        cache = AnswerCache(fresh, snapshot.name)
        return [
            evaluation.run_scenario(
                plan.check,
                answerer,
                part_of(progress, number / len(plans), (number + 1) / len(plans)),
                snapshot=snapshot,
                earlier=plan.earlier,
                cache=cache,
            )
            for number, plan in enumerate(plans)
        ]

    name = f"asking {kept_results.name_of(checked)}"
    if st.button(label, type="primary", disabled=not (answerer and plans) or work.is_running(name)):
        work.start(name, "Asking the questions", kept_results.saving(run_all), page)
    if results := work.outcome(name):
        kept_results.keep(checked, results)
    elif work.is_running(name):
        markup.caption("You can leave this page. If you cancel, the answers so far are kept.")


def _disclose(plans: list[Result], host: str) -> None:
    checks, names = [plan.check for plan in plans], list(map(kept_results.name_of, plans))
    sent = worked_out(
        "Measuring what is sent", (names, host), lambda _: wording.disclosure(checks, host)
    )
    markup.warning(sent or f"This sends memory to {host}.")
    with st.expander("See exactly what will be sent", key="sent", on_change="rerun") as details:
        for plan in plans if details.open else []:
            for outcome in evaluation.planned_sessions(plan.check):
                markup.caption(f"{wording.tested(plan.check.scenario)} · {outcome.probe.ask}")
                eval_answers.sessions(outcome)


def _results(results: list[Result], judge: Answerer | None) -> None:
    if not results:
        return
    result = results[0]
    answers = [answer for way in results for outcome in way.probes for answer in outcome.answers]
    if answers and not any(answer.text for answer in answers):
        markup.error(
            f"No question was answered. {answers[0].error}\n"
            f"The memory check above still holds, and “{OWN}” needs no model."
        )
        return
    if results[1:]:
        eval_answers.ways_table(results)
        titles = {wording.tested(way.check.scenario): way for way in results}
        result = titles[st.selectbox("Show the answers for", list(titles))]
    # A second opinion is asked for below the answers, but shown in them.
    drawn = st.container()
    if judge:
        _second_opinion(result, judge)
    with drawn:
        show(eval_report.verdict_card(result))
        eval_answers.answers(result)
        eval_answers.downloads(results)


def _second_opinion(result: Result, judge: Answerer) -> None:
    def judge_all(progress: Progress) -> list[Result]:
        evaluation.add_second_opinions(result, judge, progress, AnswerCache(export=result.export))
        return [result]

    name = f"judging {result.run}"
    explained = "Sends it the questions and answers. Its grades are shown, but decide nothing."
    if st.button("Ask this model for a second opinion on the grades", help=explained):
        work.start(name, "Asking for a second opinion", kept_results.saving(judge_all))
    work.outcome(name)
