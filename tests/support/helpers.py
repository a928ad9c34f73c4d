import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "sample_exports"
DATA = ROOT / "tests" / "data"


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def column(snapshot, query, *parameters):
    return [next(iter(row.values())) for row in snapshot.rows(query, parameters)]


def texts(snapshot, where="true"):
    return column(snapshot, f"SELECT text FROM claims WHERE {where} ORDER BY position")


def claim(snapshot, start, where="true"):
    [row] = snapshot.rows(f"FROM claims WHERE starts_with(text, ?) AND {where}", [start])
    return row


def flagged(snapshot, rule):
    query = "SELECT text FROM findings JOIN claims ON claim = id WHERE rule = ? ORDER BY position"
    return column(snapshot, query, rule)


def warnings(snapshot):
    return " ".join(column(snapshot, "SELECT message FROM warnings"))


def source_message(snapshot, row):
    """The message at the end of a claim's trail."""
    found = snapshot.rows("FROM messages WHERE id = ?", [row["evidence"]])
    return found[0] if found else None


def hermes_session(turns, name="s1", start=1_775_000_000, **fields):
    """One line of a sessions export. A turn is (role, text), or a dict of memory-tool arguments."""
    rows = []
    for turn in turns:
        if isinstance(turn, dict):
            arguments, call = dict(turn), f"{name}-call-{len(rows)}"
            result = arguments.pop("result", {"success": True})
            function = {"name": "memory", "arguments": json.dumps(arguments)}
            rows.append({"role": "assistant", "tool_calls": [{"id": call, "function": function}]})
            rows.append({"role": "tool", "tool_call_id": call, "content": json.dumps(result)})
        else:
            rows.append({"role": turn[0], "content": turn[1]})
    for number, row in enumerate(rows, start=1):
        row.update(id=number, timestamp=start + number * 10)
    session = {"id": name, "source": "cli", "model": "m", "system_prompt": "", "started_at": start}
    return json.dumps(session | fields | {"messages": rows}) + "\n"


@contextmanager
def json_server(respond):
    """A loopback server. `respond(request)` returns a status and a document, and maybe headers."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
            request = {"method": self.command, "path": self.path, "headers": self.headers}
            requests.append(request | {"body": json.loads(body) if body else None})
            status, document, *headers = respond(requests[-1])
            data = json.dumps(document).encode()
            self.send_response(status)
            own = {"Content-Type": "application/json", "Content-Length": str(len(data))}
            for name, value in (own | (headers[0] if headers else {})).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

        do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def completion(text, finish_reason="stop"):
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def with_models(test):
    """For a test whose memory is reworded, which only the reader can follow."""
    return pytest.mark.model(pytest.mark.usefixtures("models")(test))


def misread(*case):
    """A case that the reader gets wrong, kept to try the next adapter on."""
    return pytest.param(*case, marks=pytest.mark.xfail(reason="The reader misjudges it."))
