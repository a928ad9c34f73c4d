"""Fetches each built-in model once and keeps it ready to run."""

import io
import json
import os
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from memlens.errors import AnswererUnavailableError
from memlens.runtime.jobs import wait_for
from memlens.runtime.progress import NotableStep, Progress


@dataclass(frozen=True, slots=True)
class Model:
    # Its name on Hugging Face.
    name: str
    title: str
    megabytes: int
    revision: str
    # The files that memlens trained for it, the adapter first.
    trained: tuple[Path, ...] = ()

    @property
    def variant(self) -> str:
        """Names the form that the download is converted to. Another form gives other answers."""
        return f"{self.name}-{_mark(self.trained) if self.trained else 'int8'}"


CHAT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
DOWNLOAD_MB = 720
CHAT = Model(
    CHAT_MODEL, "the built-in model", DOWNLOAD_MB, "a10cc1512eabd3dde888204e902eca88bddb4951"
)
ADAPTER = Path(__file__).with_name("trained") / "adapter.safetensors"
GRAPH = ADAPTER.with_name("graph.onnx")
SORTER_ADAPTER = ADAPTER.with_name("sorter.safetensors")
WEIGHTS_FILE = "model.bin"
# How long the hub may take to hand over a small file, before the computer counts as offline.
ANSWER_SECONDS = 8
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@cache
def _mark(files: tuple[Path, ...]) -> str:
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):08x}"


def model_folder(model: Model = CHAT) -> Path:
    """Where a model is kept: in the user's cache, as it is public and can be fetched again."""
    cache = os.environ.get("MEMLENS_MODELS") or platformdirs.user_cache_path("memlens", False)
    return Path(cache) / model.variant.replace("/", "--")


def is_ready(model: Model = CHAT) -> bool:
    return (model_folder(model) / WEIGHTS_FILE).exists()


def prepare(progress: Progress, model: Model = CHAT) -> Path:
    target = model_folder(model)
    if not is_ready(model):
        wait_for(partial(_store, model, target), f"Looking for {model.title}", progress)
    return target


def _store(model: Model, target: Path, progress: Progress) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not is_ready(model):
                _build(model, target, progress)
    except OSError as error:
        raise AnswererUnavailableError(
            f"Could not store {model.title} in {target.parent}: {error}"
        ) from error


def _build(model: Model, target: Path, progress: Progress) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        settings, tokenizer, weights = publishers_files(model, progress)
    # The hub's client raises its transport library's errors as well as its own.
    except Exception as error:
        advice = ", or use an OpenAI-compatible server" if model is CHAT else ""
        raise AnswererUnavailableError(
            f"Could not download {model.name} from huggingface.co "
            f"({type(error.__cause__ or error).__name__}). Connect to the internet once{advice}."
        ) from error
    from memlens.judging.models import bert, deberta, llama

    progress("Preparing the model for this computer", 1.0)
    unfinished = Path(f"{target}.partial")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    config = json.loads(settings.read_bytes())
    if config["model_type"] == "deberta-v2":
        deberta.convert(weights, unfinished)
    elif config["model_type"] == "llama":
        llama.convert(weights, config, _vocabulary(tokenizer), unfinished)
    else:
        bert.convert(weights, config, _vocabulary(tokenizer), unfinished, *model.trained)
    shutil.copyfile(tokenizer, unfinished / "tokenizer.json")
    shutil.rmtree(target, ignore_errors=True)
    unfinished.rename(target)


def _vocabulary(tokenizer: Path) -> list[str]:
    stored = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    if isinstance(stored, dict):
        return sorted(stored, key=stored.__getitem__)
    return [piece for piece, _score in stored]


def publishers_files(model: Model, progress: Progress) -> list[Path]:
    """Fetches a model's settings, tokenizer and weights, and returns their paths."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    step = NotableStep(f"Downloading {model.title} ({model.megabytes} MB, once)")

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def display(self, *_args: Any, **_options: Any) -> None:
            # The small files that come first count for next to nothing.
            progress(step, min(1.0, self.n / max(self.total or 0, model.megabytes * 900_000)))

    fetch = partial(hf_hub_download, model.name, revision=model.revision)
    with suppress(OSError):
        return [Path(fetch(name, local_files_only=True)) for name in _FILES]
    # Unless a download is forced, the client tries again for minutes when nothing answers.
    first = partial(fetch, _FILES[0], force_download=True)
    wait_for(lambda _: first(tqdm_class=Reporter), step, progress, ANSWER_SECONDS)
    return [Path(fetch(name, tqdm_class=Reporter)) for name in _FILES]
