"""Apple: the Intelligence Report, a log of requests to its models. It holds no memory."""

from dataclasses import replace

from memlens.vendor.loader import Loader

from .fixing import FIXING
from .layout import APPLE
from .report import find_reports, read_reports

LOADER = Loader(layouts=(replace(APPLE, fixing=FIXING),), find=find_reports, read=read_reports)
