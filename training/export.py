"""Writes what the package ships: the calibrated adapter, and the graph without its weights."""

import io
from pathlib import Path
from random import Random
from typing import Any

import onnx
import torch
from safetensors.numpy import load_file
from safetensors.torch import save_file
from torch import Tensor

from memlens.judging.models import deberta
from memlens.judging.models.download import ADAPTER, GRAPH, WEIGHTS_FILE
from memlens.judging.models.tokens import PairTokenizer, batches
from memlens.judging.questions import QUESTIONS, columns
from training import network
from training.adapter import SCALE, Adapted
from training.examples import DATA, examples
from training.rounds import BATCH_TOKENS, losses

TEMPERATURES = [tenths / 10 for tenths in range(5, 31)]


@torch.no_grad()
def calibrate(model: Adapted, tokenizer: PairTokenizer) -> dict[str, float]:
    """Scales each question's scores so that, on the held-out examples, they are chances."""
    held = [
        example
        for file in sorted(DATA.glob("*/[2-9]-*.txt"))
        for example in examples(file, Random(0), held_out=True)
    ]
    temperatures = {}
    for question in QUESTIONS:
        own = [example for example in held if example.question is question]
        encoded = tokenizer.encode([example.texts for example in own])
        steps = list(batches(encoded, BATCH_TOKENS))
        scores = torch.cat([model.scores([encoded[n] for n in batch]) for batch in steps])
        in_order = [own[n] for batch in steps for n in batch]
        _, best = min(
            (float(losses(scores / scale, in_order).sum()), scale) for scale in TEMPERATURES
        )
        for part in ("weight", "bias"):
            model.learned[f"head.{part}"][columns(question)] /= best
        temperatures[question.__name__] = best
    return temperatures


def write_adapter(model: Adapted) -> None:
    scaled = {
        n: weight * SCALE if n.endswith(".up") else weight for n, weight in model.learned.items()
    }
    save_file({name: weight.detach().half() for name, weight in scaled.items()}, ADAPTER)


class _InBytes(torch.autograd.Function):
    """Multiplies states between -1 and 1 by a rounded matrix, as whole numbers once exported."""

    @staticmethod
    def forward(_context: Any, states: Tensor, matrix: Tensor, scale: Tensor) -> Tensor:
        return states @ matrix.float() * scale

    @staticmethod
    def symbolic(graph: Any, states: Any, matrix: Any, scale: Any) -> Any:
        step = graph.op("Constant", value_t=torch.tensor(1 / 127))
        zero = graph.op("Constant", value_t=torch.tensor(128, dtype=torch.uint8))
        rounded = graph.op("QuantizeLinear", states, step, zero)
        product = graph.op("MatMulInteger", rounded, matrix, zero)
        as_floats = graph.op("Cast", product, to_i=onnx.TensorProto.FLOAT)
        return graph.op("Mul", as_floats, graph.op("Mul", step, scale))


class _Merged(torch.nn.Module):
    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self._names = names

    def forward(self, vectors: Tensor, mask: Tensor, *tensors: Tensor) -> Tensor:
        weights = dict(zip(self._names, tensors, strict=True))
        table = network.distance_table(weights)

        def dense(name: str, states: Tensor) -> Tensor:
            matrix, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
            if (scale := weights.get(f"{name}.scale")) is None:
                return states @ matrix + bias
            # Each token has its own range, so a score does not depend on the rest of its batch.
            peak = states.abs().amax(-1, keepdim=True)
            product: Tensor = _InBytes.apply(states / peak, matrix, scale)
            return product * peak + bias

        # Projected whole, the table is a constant that is worked out once, on loading.
        return network.scores(weights, dense, lambda n, near: dense(n, table)[near], vectors, mask)


def write_graph(checkpoint: Path) -> None:
    """Exports the graph, with its weights pointing at the file that first use builds."""
    weights = {n: torch.from_numpy(array) for n, array in deberta.merged(load_file(checkpoint))}
    torch.onnx.export(
        _Merged(list(weights)),
        (torch.zeros(2, 9, network.WIDTH), torch.ones(2, 9), *weights.values()),
        exported := io.BytesIO(),
        input_names=["vectors", "mask", *weights],
        dynamic_axes={name: {0: "batch", 1: "length"} for name in ("vectors", "mask")},
        opset_version=17,
        dynamo=False,
    )
    model, offset = onnx.load_from_string(exported.getvalue()), 0
    del model.graph.input[2:]
    for name, tensor in weights.items():
        stored = model.graph.initializer.add(name=name, dims=tensor.shape)
        stored.data_type = onnx.helper.np_dtype_to_tensor_dtype(tensor.numpy().dtype)
        stored.data_location = onnx.TensorProto.EXTERNAL
        place = {"location": WEIGHTS_FILE, "offset": offset, "length": tensor.nbytes}
        for key, value in place.items():
            stored.external_data.add(key=key, value=str(value))
        offset += tensor.nbytes
    GRAPH.write_bytes(model.SerializeToString())
