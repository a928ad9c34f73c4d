"""A scripted chat model on loopback, which keeps what it was sent."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

MODEL = "scripted-model"
_calls = count(1)


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def said(request, *roles):
    return "\n".join(text_of(one) for one in request["messages"] if one["role"] in roles)


@contextmanager
def model_server(reply=lambda request: "Noted."):
    """Yields the address and the requests. `reply` gives a text, or a tool and its arguments."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not self.path.endswith("/chat/completions"):
                self.send_error(404)
                return
            requests.append(request)
            kind, body = _completion(reply(request), request.get("stream"))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()


def _completion(reply, streamed):
    message, reason = {"role": "assistant", "content": reply}, "stop"
    if not isinstance(reply, str):
        function = {"name": reply[0], "arguments": json.dumps(reply[1])}
        call = {"index": 0, "id": f"call{next(_calls)}", "type": "function", "function": function}
        message, reason = {"role": "assistant", "content": None, "tool_calls": [call]}, "tool_calls"
    choice = {"index": 0, "delta" if streamed else "message": message, "finish_reason": reason}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    document = json.dumps({"id": "reply", "model": MODEL, "choices": [choice], "usage": usage})
    if streamed:
        return "text/event-stream", f"data: {document}\n\ndata: [DONE]\n\n".encode()
    return "application/json", document.encode()
