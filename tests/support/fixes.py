"""Helpers for fixes. Every folder that they write to is a temporary copy."""

import shutil
import sqlite3
from contextlib import closing

import memlens
from memlens.eval import Edit, build_scenario, read_scenarios
from memlens.fixing.plan import plan_fix
from tests.support.helpers import SAMPLES

CEDAR = SAMPLES / "hermes" / "scenarios" / "cedar.yaml"
PORT = SAMPLES / "hermes" / "scenarios" / "staging-port-every-copy.yaml"


def copy_of(sample, tmp_path):
    return shutil.copytree(SAMPLES / sample, tmp_path / sample)


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def plan_of(folder, scenario=CEDAR):
    return approved(read_scenarios([scenario])[0], memlens.load(folder))


def approved(scenario, snapshot):
    """As for a person who accepts each wording, removes the other copies and rules out the rest."""
    plan = plan_fix(scenario, snapshot)
    edits = [Edit(at=p.at, was=p.was, text=p.text or None) for p in plan.proposed if p.is_copy]
    others = [memory.id for p in plan.proposed if not p.is_copy for memory in p.memories]
    settled = {"edits": edits, "not_copies": others, "checked": True}
    return plan_fix(scenario.model_copy(update=settled), snapshot)


def plan_for(folder, claim, correction=None, **fields):
    fields |= {"correction": correction} if correction else {"apply": "forget"}
    return plan_fix(build_scenario({"id": "test", "claim": claim} | fields), memlens.load(folder))


def in_store(folder, query):
    with closing(sqlite3.connect(folder / "memory_store.db", isolation_level=None)) as store:
        return store.execute(query).fetchall()
