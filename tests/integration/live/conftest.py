import os

import pytest

from tests.integration.live.scripts import memory_model
from tests.integration.live.servers import hindsight_server
from tests.support.helpers import json_server

# These tests need the programs that `run` installs, and it names PostgreSQL's folder.
collect_ignore_glob = [] if os.environ.get("MEMLENS_POSTGRES") else ["test_*.py"]


@pytest.fixture(scope="session")
def model():
    with json_server(memory_model) as (address, _):
        yield f"{address}/v1"


@pytest.fixture(scope="module")
def hindsight(model, tmp_path_factory):
    with hindsight_server(model, tmp_path_factory.mktemp("hindsight")) as address:
        yield address
