"""A logistic regression, printed as the constants that the product holds."""

from typing import NamedTuple

import click
import numpy as np

NEWTON_STEPS = 25


class Example(NamedTuple):
    features: dict[str, float]
    is_right: bool
    weight: float


def print_fit(examples: list[Example], names: list[str], ridge: float) -> None:
    inputs = np.array([[1.0, *(example.features[name] for name in names)] for example in examples])
    right, counts = np.array([example[1:] for example in examples], dtype=float).T
    weights = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-inputs @ weights))
        slope = inputs.T @ (counts * (predicted - right)) + ridge * weights
        curvature = (inputs.T * (counts * predicted * (1 - predicted))) @ inputs
        weights -= np.linalg.solve(curvature + ridge * np.eye(len(weights)), slope)
    click.echo(f"BIAS = {weights[0]:.2f}\nWEIGHTS = {{")
    for name, weight in zip(names, weights[1:], strict=True):
        click.echo(f'    "{name}": {weight:.2f},')
    click.echo("}")
