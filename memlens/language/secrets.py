"""Finds what looks like a password or a key."""

import re

_KEY = re.compile(
    r"""(?<![A-Za-z0-9])
        (?: sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{16,} | whsec_\w{24,}
          | gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
          | xox[abeprs]-[\w-]{20,} | xapp-\d-[\w-]{20,} | (?:AKIA|ASIA)[A-Z0-9]{16}\b
          | AIza[\w-]{30,} | ya29\.[\w-]{30,} | GOCSPX-[\w-]{20,}
          | (?:hf|npm|gsk|r8|ntn|secret|shpat|dop_v1|lin_api|sbp)_[A-Za-z0-9]{30,}
          | (?:xai|pplx|tvly|pypi|nvapi|xkeysib|tskey)-[\w-]{30,} | SG\.[\w-]{20,}\.[\w-]{30,}
          | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{16,}
          | Bearer\ [\w.~+/-]{20,} )
      | (?<!\d)\d{8,10}:AA[\w-]{30,}
      | (?<=hooks\.slack\.com/services/)[\w/]{30,}
        | (?<=discord\.com/api/webhooks/)\d+/[\w-]{30,}""",
    re.ASCII | re.VERBOSE,
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY")
_IN_ADDRESS = re.compile(r"://[^\s/:@]{0,64}:([^\s/@]{4,128})@")
_LABELLED = re.compile(
    r"""(?: (?P<password>(?<![a-z])(?:pass(?:word|wd|phrase|code)|pwd)
                        |密码|密碼|授权码|パスワード|비밀번호)
          | (?<![a-z])(?:(?:api|access|secret|private|license|consumer)[\ _-]?key|secret|token)
          | 密钥 | 令牌 | トークン | 토큰 | API\ ?(?:キー|키) )
        (?: (?:\ (?:for|to|of|on)(?:\ [\w.'-]+){1,4}?)? ["'`*]*
            (?:\ (?:is|was)(?:\ now)?:?\ |\ ?[:=：]\ ?|[是为は]\ ?|[는은]\ )
          | \ (?=\S*\d) )
        ["'`*“\ ]{0,4} (?P<value>[!#-&(-+\--_a-~]{6,})""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTED_PASSWORD = re.compile(r"""pass(?:word|phrase)(?: is|:) ["“]([^"”]{6,64})["”]""", re.I)
_PIN = re.compile(
    r"(?:\bPIN(?: code| number)?|[Pp]ass(?:code|word))(?: is|:) (\d{4,12})\b(?![-/:])"
)
_PLACEHOLDER = re.compile(
    r"""^[$~/<.{\[(%*] | \.\.\.|\*\*\*|…|xxxx|your|example|redacted|placeholder|changeme|\w\(
      | ^pass(?:word)?$ | ^\w+:// | \.(?:json|env|txt|md|key|ya?ml|sh|py|js)\b
        | ^(?:os|process|env)\.
      | ^(?:1password|oauth2?|sha-?\d+|base64|\d+-\w+|\d[\d.,]*[km]\b.*)$""",
    re.IGNORECASE | re.VERBOSE,
)
_SECRET_HEADING = re.compile(
    r"password|api keys?|密码|授权码|密钥|パスワード|비밀번호", re.IGNORECASE
)
_BARE_VALUE = re.compile(r"[^:：]{1,30}[:：] ?([a-z]{16}|(?=\S*\d)(?=\S*[a-z])[A-Za-z\d!#%&*]{8,})")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")
# A key is long and random; a shorter word after "token:" is a count, a name or a model.
SHORTEST_KEY = 16


def has_secret(text: str, heading: str | None = None) -> bool:
    bare = _BARE_VALUE.fullmatch(text) if heading and _SECRET_HEADING.search(heading) else None
    if bare and _is_real(bare[1]):
        return True
    if _PRIVATE_KEY.search(text) or _PIN.search(text):
        return True
    if any(_is_whole_key(found) for found in _KEY.finditer(text)):
        return True
    plain = (*_IN_ADDRESS.finditer(text), *_QUOTED_PASSWORD.finditer(text))
    return any(_is_real(found[1]) for found in plain) or any(
        _is_labelled_secret(found) for found in _LABELLED.finditer(text)
    )


def _is_whole_key(found: re.Match[str]) -> bool:
    is_cut_short = found.string.startswith(("..", "…", "**"), found.end())
    return _is_real(found[0]) and bool(re.search(r"\d", found[0])) and not is_cut_short


def _is_labelled_secret(found: re.Match[str]) -> bool:
    value = found["value"].rstrip(".;:)*")
    if not _is_real(value) or ".." in found["value"] or found.string.startswith("…", found.end()):
        return False
    if found["password"]:
        return bool(re.search(r"[A-Za-z]", value) and re.search(r"[\d@#$%^&]|!.", value))
    is_mixed = re.search(r"\d.*[A-Za-z].*\d|[a-z][A-Z].*\d", value)
    return len(value) >= SHORTEST_KEY and bool(is_mixed) and not value.startswith("0x")


def _is_real(value: str) -> bool:
    return not (_PLACEHOLDER.search(value) or _VARIABLE.fullmatch(value))
