"""Files that hold keys or passwords. They are listed by name and never opened."""

import re

_FOLDERS = {".ssh", ".gnupg", ".aws", "credentials", "secrets", ".secrets", "mcp-tokens"}
_LONGEST_NAME = 255
_NAME = re.compile(
    r"""\.env(rc|\..*)? | .*\.env | \.(netrc|npmrc|pypirc|pgpass|git-credentials)
      | id_(rsa|dsa|ecdsa|ed25519).* | .*\.(pem|key|p12|pfx|kdbx|keystore)
      | (.*[._-])?(o?auth|auth-profiles|creds|credentials?|secrets?|tokens?|cookies)
          ([._-].*)?\.(json|ya?ml|toml|ini)(\..*)?
      | \.?(.*[._\ -])?(credentials?|secrets|passwords?|api[_\ -]?keys?|token)(\.txt)?
      | (credentials?|secrets|passwords?|api[_\ -]?keys?)\.md""",
    re.IGNORECASE | re.VERBOSE,
)
_KEY_VARIABLE = re.compile(r"((?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)[A-Z0-9_]{0,30}=)[^\s<]+")


def is_credential(path: str) -> bool:
    *folders, name = path.lower().rstrip("/").split("/")
    if name.endswith(".md") and "rules" in folders:
        # A rule about secrets is named after them, and holds none.
        return False
    is_named_so = len(name) <= _LONGEST_NAME and _NAME.fullmatch(name)
    return bool(is_named_so) or not _FOLDERS.isdisjoint(folders)


def without_keys(output: str) -> str:
    """A program's output, less the values of variables such as API_KEY that it printed."""
    return _KEY_VARIABLE.sub(r"\1[left out]", output) if "=" in output else output
