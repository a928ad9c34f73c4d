"""Keys and tokens that are known by their shape, with no label."""

import re
from collections.abc import Iterator

from detect_secrets.plugins.aws import AWSKeyDetector
from detect_secrets.plugins.azure_storage_key import AzureStorageKeyDetector
from detect_secrets.plugins.discord import DiscordBotTokenDetector
from detect_secrets.plugins.github_token import GitHubTokenDetector
from detect_secrets.plugins.gitlab_token import GitLabTokenDetector
from detect_secrets.plugins.jwt import JwtTokenDetector
from detect_secrets.plugins.mailchimp import MailchimpDetector
from detect_secrets.plugins.openai import OpenAIDetector
from detect_secrets.plugins.pypi_token import PypiTokenDetector
from detect_secrets.plugins.sendgrid import SendGridDetector
from detect_secrets.plugins.slack import SlackDetector
from detect_secrets.plugins.square_oauth import SquareOAuthDetector
from detect_secrets.plugins.stripe import StripeDetector
from detect_secrets.plugins.twilio import TwilioKeyDetector

from memlens.language.secrets import values
from memlens.language.spans import Span

# The library's other detectors go by a label, or find addresses or the mere opening of a key.
# Only the shapes are used: a detector itself can send a key to its service, to verify it.
_DETECTORS = (
    *(AWSKeyDetector, AzureStorageKeyDetector, DiscordBotTokenDetector, GitHubTokenDetector),
    *(GitLabTokenDetector, JwtTokenDetector, MailchimpDetector, OpenAIDetector, PypiTokenDetector),
    *(SendGridDetector, SlackDetector, SquareOAuthDetector, StripeDetector, TwilioKeyDetector),
)
_SHAPES = [shape for detector in _DETECTORS for shape in detector().denylist]
# Services appear faster than any list of them. Most make a key of a short name and a random run.
_NAMED_RUN = re.compile(
    r"(?<![\w/+.-])(?!(?:sha\d+|id|msg|call|\w*toolu|chatcmpl|file|req|resp|page|next|cursor)[_-])"
    r"(?:[a-z][a-z0-9]{1,7}|[A-Z]{3,6})(?:[_-](?:[a-z]{2,7}|v\d))?[_-]"
    r"(?=[\w-]{0,99}?[a-z]\d*[A-Z])(?=(?:[\w-]{0,99}?\d[A-Za-z]){2})([\w-]{28,})",
    re.ASCII,
)
# These have no such name, or no capitals, and the library does not know them.
_OPENINGS = (
    r"sk-(?:proj-|ant-|or-)?|AIza|ya29\.|\d{8,10}:AA|shpat_|dop_v1_|sbp_|xkeysib-|[sr]k_test_"
    r"|[Bb]earer |Authorization: Basic |discord\.com/api/webhooks/"
    r"|[?&](?i:(?:[a-z]+[_-])?(?:api_?)?(?:key|token|secret)|auth|sig|[a-z-]*signature)="
)
_AFTER_OPENING = re.compile(
    rf"(?:(?<![A-Za-z0-9])|(?=[?&]))(?:{_OPENINGS})([\w.~%+/-]{{16,}}=*)", re.ASCII
)
_PRIVATE_KEY = "-----BEGIN [A-Z ]*PRIVATE KEY"
# Every shape above has a long run with a digit or a capital inside it.
CUE = (
    rf"{_PRIVATE_KEY}|(?:{_OPENINGS})[\w.~%+/-]{{10}}|xox[a-z]-|eyJ|[A-Z0-9]{{20}}"
    r"|[0-9][A-Za-z]+[0-9][\w-]{12}|[a-z][A-Z]{2}[\w-]{16}"
)

# It is left in sight, so that the person can tell which key to change.
_OPENING = re.compile(r"\S*/services/|AccountKey=|A[A-Z]IA|eyJ|SG\.|(?:[a-z]{2,8}[_-]){1,2}|")
# The library reports Twilio's account id too, which opens nothing.
_ACCOUNT_ID = re.compile("AC[0-9a-f]{32}")
_REST = re.compile(r"[\w+/-]*=*", re.ASCII)
_RANDOM_RUN = re.compile(r"[A-Za-z0-9]{10}")
_BASE64, _GAP = "[A-Za-z0-9+/=]", r"""(?:[\s>"']|\\[nr])+"""
_KEY_BLOCK = re.compile(
    rf"{_PRIVATE_KEY}[A-Z ]*-----(?:\r?\n[\w-]+: .*)*"
    rf"((?:{_GAP}{_BASE64}{{16,}})*(?:{_GAP}{_BASE64}+(?={_GAP}-----END))?)"
)
_BLOCK_LINE = re.compile(rf"\\[nr]|({_BASE64}{{4,}})")


def find(text: str, start: int, end: int) -> Iterator[Span]:
    for opening in re.compile(_PRIVATE_KEY).finditer(text, start, end):
        if block := _KEY_BLOCK.match(text, opening.start()):
            yield from (
                line.span() for line in _BLOCK_LINE.finditer(text, *block.span(1)) if line[1]
            )
    for first, last in _keys(text, start, end):
        value = text[first:last].rstrip(".")
        is_cut_short = text.startswith(("..", "…", "**.", "***"), first + len(value))
        is_random = _RANDOM_RUN.search(value) and re.search(r"\d|[A-Z]{2}", value)
        if is_random and values.is_real(value.strip("./~%")) and not is_cut_short:
            yield first, first + len(value)


def _keys(text: str, start: int, end: int) -> Iterator[Span]:
    for pattern in (_AFTER_OPENING, _NAMED_RUN):
        yield from (match.span(1) for match in pattern.finditer(text, start, end))
    for shape in _SHAPES:
        for match in shape.finditer(text, start, end):
            before = text[match.start() - 1 : match.start()]
            if match[0][0].isalnum() and before.isascii() and before.isalnum():
                continue
            if _ACCOUNT_ID.fullmatch(match[0]):
                continue
            # The library only reports a key, so some of its shapes stop before the key does.
            opening, rest = _OPENING.match(text, match.start()), _REST.match(text, match.end())
            if opening and rest:
                yield opening.end(), rest.end()
