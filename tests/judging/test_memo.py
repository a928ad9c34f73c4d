"""Keeping the models' answers from one analysis for the next."""

import numpy as np
import pytest

from memlens.analysis import analyse
from memlens.errors import AnswererUnavailableError
from memlens.importing.dispatch import read_export
from memlens.judging import local_models as asking
from memlens.judging.choice import choose
from memlens.judging.local_models import EMBEDDING, MULTILINGUAL, Models
from memlens.judging.model_answers import ModelAnswers
from memlens.reading.export import open_paths
from memlens.runtime.progress import silent
from tests.support.helpers import SAMPLES


class Lengths:
    """Stands in for a model: a text's vector is its length."""

    def __init__(self):
        self.asked = []

    def embed(self, texts, _pulse):
        self.asked += texts
        return np.array([[len(text), 1] for text in texts], np.float32)


@pytest.fixture
def model(monkeypatch):
    lengths = Lengths()
    monkeypatch.setattr(asking, "prepare", lambda *_: None)
    monkeypatch.setattr(asking, "encoder", lambda _: lengths)
    return lengths


def ask(texts, earlier, path, which=EMBEDDING):
    memo = ModelAnswers(earlier)
    vectors = Models().with_cache(memo).vectors(texts, which)
    memo.save(path)
    return vectors[:, 0].tolist()


def refuse(_folder):
    raise AnswererUnavailableError("The model cannot be loaded.")


def hermes_records():
    with open_paths([SAMPLES / "hermes"], frozenset()) as export:
        return read_export(export, None, silent)


def test_only_what_is_new_is_asked_and_only_what_was_used_is_saved(model, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert ask(["heron", "kingfisher"], [], first) == [5, 10]
    assert ask(["owl", "heron"], [first], second) == [3, 5]
    assert ask(["heron", "owl", "kingfisher"], [second], tmp_path / "third") == [5, 3, 10]
    assert model.asked == ["heron", "kingfisher", "owl", "kingfisher"]
    assert b"heron" not in first.read_bytes()


def test_missing_damaged_and_other_models_files_are_ignored(model, tmp_path):
    other, cut, text = (tmp_path / name for name in ("other", "cut", "text"))
    ask(["heron"], [], other, MULTILINGUAL)
    ask(["heron"], [], cut)
    cut.write_bytes(cut.read_bytes()[:200])
    text.write_text("Not an archive")
    assert ask(["heron"], [tmp_path / "missing", other, cut, text], tmp_path / "new") == [5]
    assert model.asked == ["heron"] * 3


def test_a_model_that_does_not_load_leaves_the_analysis_to_words(model, monkeypatch):
    monkeypatch.setattr(asking, "encoder", refuse)
    analysis = analyse(hermes_records(), silent, Models())
    assert analysis.findings == analyse(hermes_records(), silent).findings
    assert [(m.kind, m.text) for m in analysis.methods] == [
        ("limit", "The model cannot be loaded.")
    ]


@pytest.mark.model
@pytest.mark.usefixtures("models")
def test_a_second_analysis_loads_no_model_and_gives_the_same_tables(tmp_path, monkeypatch):
    memo = ModelAnswers([])
    cold = analyse(hermes_records(), silent, Models().with_cache(memo))
    memo.save(tmp_path / "memo")
    monkeypatch.setattr(asking, "encoder", refuse)
    models, _ = choose(silent)
    assert (
        analyse(hermes_records(), silent, models.with_cache(ModelAnswers([tmp_path / "memo"])))
        == cold
    )
    assert sum(method.kind == "model" for method in cold.methods) == 3
