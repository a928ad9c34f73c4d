"""Hindsight as a live target: a scratch bank retains the correction, and reflect answers."""

from memlens.vendor.live.target import Target

from .banks import Server, delete_bank
from .layout import HINDSIGHT

TARGET = Target(
    name=HINDSIGHT.name,
    title=HINDSIGHT.title,
    start=Server,
    needs=("service",),
    takes=("bank", "refresh"),
    remove=delete_bank,
)
