"""Seeded tests of what must hold for any input. Hypothesis picks each mutation's seed."""

import gzip
import json
from contextlib import suppress
from datetime import datetime
from random import Random

import pytest
import yaml
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from memlens.eval.answering.answer_files import read_answers
from memlens.eval.scenarios.scenario import ScenarioError, read_scenario
from memlens.loaders.gemini.local_time import UnclearTimeError, read_stamp

from memlens.errors import DamagedFileError, MemlensError
from memlens.language.dates import find_date, to_utc
from memlens.reading.decode import decode
from memlens.reading.safe_yaml import parse_yaml
from memlens.records.packing import storable
from tests.support.helpers import SAMPLES
from tests.support.mutations import misfits, mutated, with_odd_bytes, with_odd_value
from tests.support.reading import (
    EXPORTS,
    files_of,
    problems,
    read,
    read_files,
    said,
    tarred,
    zipped,
)

SEEDS = st.integers(0, 2**32).map(Random)
SCENARIO = (SAMPLES / "hermes" / "scenarios" / "cedar.yaml").read_bytes()
CEDAR = read_scenario(SCENARIO, "cedar.yaml")
ANSWERS = [{"scenario": "cedar", "ask": probe.ask, "text": "No."} for probe in CEDAR.probes]
FORMS = {
    ".json": json.dumps(ANSWERS, indent=1),
    ".jsonl": "\n".join(map(json.dumps, ANSWERS)),
    ".yaml": yaml.safe_dump(ANSWERS),
    ".csv": "ask,text\n" + "".join(f'"{answer["ask"]}",No.\n' for answer in ANSWERS),
    ".txt": "No.\n---\nNo.\n",
}
NOTES = {"a/bees.md": b"- Keeps bees.\n", "a/b/hens.md": b"- Keeps hens.\n"}
ARCHIVES = {
    "a.zip": zipped(NOTES),
    "inner.zip": zipped({"a.zip": zipped(NOTES)}),
    "a.tar": gzip.decompress(tarred(NOTES)),
    "a.tgz": tarred(NOTES),
    "bees.md.gz": gzip.compress(NOTES["a/bees.md"]),
}
TIMES = ["Apr 3, 2026, 2:05:09 PM GMT+02:00", "03.04.2026, 14:05:09 MESZ", "2026-04-03T14:05:09Z"]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
    )


@pytest.mark.parametrize("export", EXPORTS)
@seeded(12)
@given(random=SEEDS)
def test_a_damaged_file_is_accounted_for_and_stops_no_loader(export, random):
    files = files_of(export)
    path = random.choice(sorted(files.keys() - {"ABOUT.md"}))
    with suppress(MemlensError):
        records = read_files(files | {path: mutated(path, files[path], random)})
        assert "stopped early" not in problems(records)
        assert misfits(records) == []
        assert set(files) <= {file.path for file in records.files}
        damaged = {file.path for file in records.files if file.outcome == "damaged"}
        assert damaged <= {warning.path for warning in records.warnings}


@pytest.mark.parametrize("name", ARCHIVES)
@seeded(20)
@given(random=SEEDS)
def test_a_damaged_archive_never_gives_garbled_text_in_silence(tmp_path, name, random):
    data = bytearray(ARCHIVES[name])
    for _ in range(random.randint(1, 3)):
        data[random.randrange(min(len(data), 2048))] = random.choice([0, 1, 0x80, 0xFF])
    (tmp_path / name).write_bytes(data[: random.choice([None, random.randrange(len(data))])])
    with suppress(MemlensError):
        records = read(tmp_path / name)
        is_sound = set(said(records)) <= {"Keeps bees.", "Keeps hens."}
        # A bare tar has no checksum of its files.
        assert is_sound or "garbled" in problems(records) or name == "a.tar"


@seeded(100)
@given(
    st.lists(st.text(st.characters(exclude_categories=["C"])).map("Note {}".format), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
)
def test_text_survives_any_unicode_encoding_and_line_end(lines, encoding, end):
    assert decode(end.join(lines).encode(encoding)).text == "\n".join(lines)


@seeded(100)
@given(st.binary())
def test_any_bytes_are_text_that_can_be_stored_or_else_damage(data):
    with suppress(DamagedFileError):
        text = storable(decode(data).text)
        assert b"\0" not in text.encode()
        assert "\r" not in text


@seeded(100)
@given(random=SEEDS)
def test_any_yaml_is_plain_data_or_damage(random):
    with suppress(DamagedFileError):
        value = parse_yaml(with_odd_bytes(SCENARIO, random).decode(errors="replace"))
        assert isinstance(yaml.safe_dump(value), str)


@seeded(200)
@given(random=SEEDS)
def test_any_text_is_a_time_without_a_zone_or_none(random):
    text = with_odd_bytes(random.choice(TIMES).encode(), random).decode(errors="replace")
    times = [to_utc(text), find_date(text)]
    with suppress(UnclearTimeError):
        times.append(read_stamp(text, None))
    assert all(time is None or (type(time) is datetime and not time.tzinfo) for time in times)


@seeded(150)
@given(random=SEEDS)
def test_any_scenario_is_refused_by_name_or_survives_being_saved(random):
    reshaped = yaml.safe_dump(with_odd_value(yaml.safe_load(SCENARIO), random)).encode()
    try:
        scenario = read_scenario(random.choice([reshaped, with_odd_bytes(SCENARIO, random)]), "s")
    except ScenarioError as error:
        assert str(error).startswith("s")
    else:
        assert read_scenario(scenario.to_yaml().encode(), "s") == scenario


@pytest.mark.parametrize("suffix", FORMS)
@seeded(40)
@given(random=SEEDS)
def test_any_answers_are_refused_by_name_or_are_text_for_each_probe(suffix, random):
    name = f"answers{suffix}"
    try:
        [replies] = read_answers(mutated(name, FORMS[suffix].encode(), random), name, [CEDAR])
    except MemlensError as error:
        assert str(error).startswith(name)
    else:
        assert len(replies) == len(CEDAR.probes)
        assert {type(text) for texts in replies for text in texts} == {str}
