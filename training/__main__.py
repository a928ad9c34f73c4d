"""Trains the reader from nothing, and replaces the adapter and graph that the package ships."""

import click
import torch

from memlens.judging.local_models import READER
from memlens.judging.models.download import publishers_files
from memlens.judging.models.tokens import PairTokenizer
from memlens.runtime.progress import silent
from training import export, rounds
from training.adapter import Adapted

if __name__ == "__main__":
    _, vocabulary, checkpoint = publishers_files(READER, silent)
    torch.manual_seed(0)
    model, tokenizer = Adapted(checkpoint), PairTokenizer(vocabulary)
    for number in range(len(rounds.ROUNDS)):
        rounds.train(model, tokenizer, number)
    click.echo(f"Temperatures: {export.calibrate(model, tokenizer)}")
    export.write_adapter(model)
    export.write_graph(checkpoint)
