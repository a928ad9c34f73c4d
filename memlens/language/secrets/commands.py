"""A password in a command or an address."""

import re
from collections.abc import Iterator

from memlens.language.secrets import prose, values
from memlens.language.spans import Span

# Programs, and what comes just before a password among their arguments.
_OPTIONS = {
    r"mysql\w*|mariadb[\w-]*|7z[az]?|unrar|rar [aext]": r"-p",
    r"sshpass": r"-p ?",
    r"mongo\w*|(?:docker|podman|az|oc|cf|registry) login": r"-p[ =]",
    r"redis-cli|valkey-cli": r"(?:-a|(?i:auth)) ",
    r"zip|unzip|sqlcmd|bcp|ipmitool|mosquitto_[ps]ub": r"-P ?",
    r"ldap[a-z]+|add-generic-password": r"-w ",
    r"curl|wget|http|xh": r"(?:-[a-zA-Z]*[uUa] ?|--(?:proxy-)?(?:user|auth)[ =])[^\s:]*:",
    r"smbclient|rpcclient": r"-U ?[^\s%]+%",
    r"lftp": r"-u [^\s,]+,",
    r"htpasswd": r"-\w*b\w* (?:\S+ )?\S+ (?=\S+$)",
    r"openssl": r"(?:pass:|-k )",
    r"net use": r"/user:\S+ ",
}
_ANYWHERE = (
    r"(?i:identified (?:with \w+ )?by |(?:with|encrypted|login) password |requirepass )"
    r"|wpa_passphrase \S+ |ConvertTo-SecureString (?:-String )?|sqlplus \w+/"
)
_FLAG_ENDS = "(?:store|key)?pass(?:word|wd|phrase)?|pwd?|secret|token|api-?key"
_FLAG = f"-(?:[a-z-]*-)?(?i:{_FLAG_ENDS})"
_IN_CODE = r"(?:auth=|BasicAuth|\.login)\("
_PIPED_TO = r"sudo -S|chpasswd|passwd|[^|\n]*--password-stdin"
CUE = (
    rf"\b(?:{'|'.join(_OPTIONS)}) |{_ANYWHERE}|-(?i:{_FLAG_ENDS}) |\| ?(?:sudo -S|chpasswd)"
    rf"|{_IN_CODE}|passwd|--password-stdin|://[^\s/:@]*:[^\s/]+@| -u \S+ -p "
)

_IN_COMMANDS = [
    re.compile(rf"\b(?:{program})(?: [^\s|;&]+){{0,20}}? {option}(?!-)", re.MULTILINE)
    for program, option in _OPTIONS.items()
] + [
    # Any other program. A port has no letters, and a database's name seldom a digit.
    re.compile(r" -u \S+ -p (?![\d:.]+(?:/\w+)?(?:\s|$)|-)(?=\S*\d)"),
    re.compile(rf"""{_IN_CODE}["'][^"'\n]{{1,64}}["'], ?(?=["'])"""),
    re.compile(rf"""\becho (?:-n )?(?:["']?\w+:)?(?=[^|\n]{{1,80}}\| ?(?:{_PIPED_TO}))"""),
]
# These are also written about: "the --password flag", "identified by name".
_IN_PROSE_TOO = re.compile(rf"{_ANYWHERE}|(?<![\w-])-?{_FLAG} (?!-)")
_IN_ADDRESS = re.compile(r"://[^\s/:@]*:([^\s/]{2,})@")


def find(text: str, start: int, end: int) -> Iterator[Span]:
    for pattern in _IN_COMMANDS:
        literals = (
            values.literal(text, option.end()) for option in pattern.finditer(text, start, end)
        )
        yield from filter(None, literals)
    for option in _IN_PROSE_TOO.finditer(text, start, end):
        if span := values.literal(text, option.end()):
            is_quoted = text[option.end()] in "\"'"
            is_sql = re.match("(?i)identified|with|encrypted|login", option[0])
            if is_quoted or not (is_sql or prose.describes([text[slice(*span)]])):
                yield span
    for address in _IN_ADDRESS.finditer(text, start, end):
        if values.is_real(address[1]):
            yield address.span(1)
