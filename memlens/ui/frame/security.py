"""Keeps the dashboard to its owner, and the browser from fetching what an export names."""

from hashlib import sha256
from hmac import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from memlens.ui.frame import access

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'wasm-unsafe-eval'; "
        "base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# It says only that a server is up.
OPEN_TO_ALL = "/_stcore/health"
# The longest that browsers keep a cookie.
COOKIE_SECONDS = 400 * 24 * 3600
HOW_TO_GET_IN = """This memlens dashboard opens only for the person who started it.

If that is you, open the address that memlens printed in your terminal. It ends in ?token=...
This browser then remembers you, and your bookmarks work.

If you no longer have that address, stop memlens and start it again.
"""


class OwnerOnly:
    """Exchanges the token in an address for a cookie, and refuses every request without one."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._token = app, access.token()
        # A browser shares cookies among ports, where another data folder may have its dashboard.
        self._cookie = f"memlens-{sha256(self._token.encode()).hexdigest()[:8]}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app if scope["type"] == "lifespan" else self._answer(HTTPConnection(scope))
        await app(scope, receive, send)

    def _answer(self, request: HTTPConnection) -> ASGIApp:
        is_page = request.scope["type"] == "http"
        if is_page and self._is_token(request.query_params.get("token")):
            # The token is taken out of the address, so that a bookmark or a screen lacks it.
            onward = RedirectResponse(request.url.remove_query_params("token"), 303)
            onward.set_cookie(self._cookie, self._token, COOKIE_SECONDS, httponly=True)
            return onward
        if self._is_token(request.cookies.get(self._cookie)):
            return self._app
        if not is_page:
            return WebSocketClose()
        if request.scope["path"] == OPEN_TO_ALL:
            return self._app
        return PlainTextResponse(HOW_TO_GET_IN, 403, {"Cache-Control": "no-store"})

    def _is_token(self, offered: str | None) -> bool:
        return compare_digest((offered or "").encode("utf-8", "replace"), self._token.encode())


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        await self._app(scope, receive, send_with_headers)


MIDDLEWARE = [
    # Streamlit checks the host of WebSockets only, which leaves downloads open to DNS rebinding.
    Middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1"]),
    Middleware(SecurityHeaders),
    Middleware(OwnerOnly),
]
