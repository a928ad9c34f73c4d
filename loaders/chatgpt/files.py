"""Tells the chats and memory lists of an export from its uploads and account files."""

import re

from memlens.language.sentences import count, listed
from memlens.reading.collector import Collector
from memlens.reading.decode import as_list, as_mapping, as_text
from memlens.reading.export import Export, folder_of, name_of

from ..chats.files import ACCOUNT_REASON, named_like_chats, opening_keys

# The Privacy Portal's inner zips, and the zip that the email links to.
ARCHIVES = r"Conversations__.*\.zip|[0-9a-f]{32,}-\d{4}-\d\d-\d\d.*\.zip"
MANIFEST = "export_manifest.json"

_UPLOAD_REASON = "A file uploaded to a chat or made in one, which is not memory."
_OTHER_REASON = "Part of ChatGPT's export, but not of its memory."
_REASONS = {
    "user.json": ACCOUNT_REASON,
    "chat.html": "The same chats again, as a web page.",
    MANIFEST: "A list of the export's files.",
} | dict.fromkeys(
    (
        *("user_settings.json", "message_feedback.json", "model_comparisons.json", "ads.json"),
        *("shared_conversations.json", "group_chats.json", "shopping.json", "sora.json"),
        *("conversation_asset_file_names.json", "library_files.json"),
    ),
    _OTHER_REASON,
)
_UPLOAD = re.compile(
    r"file[-_][^/]+$|(files|dalle-generations|user-\w+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})/"
)
_PORTAL_UPLOADS = re.compile(r"(^|/)Files__[^/]*/")
_PORTAL_ACCOUNT = re.compile(r"(^|/)(Contact Info|Financial|User Profile)/")
_PORTAL_OTHER = re.compile(r"(^|/)(User Online Activity|Conversations__[^/]*\.zip)/")
# Other products also keep rows under "memories", and give themselves away by further fields.
_ROW_FIELDS = {
    *("id", "content", "created_at", "updated_at", "created_timestamp", "last_updated"),
    *("gizmo_id", "conversation_id", "status", "labels", "type"),
}


def find_files(export: Export) -> list[str]:
    keys = {path: opening_keys(export, path) for path in export.paths}
    chats = {path for path, held in keys.items() if _holds_chats(path, held)}
    # An empty or damaged shard shows what it is only by its name and its company.
    homes = {folder_of(path) for path in chats if named_like_chats(path)}
    homes |= {folder_of(path) for path in keys if name_of(path) == "chat.html"}
    chats |= {
        path
        for path, held in keys.items()
        if named_like_chats(path) and folder_of(path) in homes and "uuid" not in held
    }
    lists = {path for path, held in keys.items() if "memories" in held and is_list(export, path)}
    return sorted(path for path in chats | lists if not _is_upload(export, path, homes))


def is_list(export: Export, path: str) -> bool:
    """Whether a file is the saved memories, as browser tools download them."""
    if named_like_chats(path) or "memories" not in opening_keys(export, path):
        return False
    document = as_mapping(export.json(path))
    rows = [row for row in as_list(document.get("memories")) if isinstance(row, dict)]
    if "memory_max_tokens" in document:
        return True
    fields = {name for row in rows for name in row}
    dated = not fields.isdisjoint(("created_at", "updated_at"))
    return dated and {"id", "content"} <= fields <= _ROW_FIELDS


def skip_the_rest(out: Collector, chats: list[str], attached: set[str]) -> None:
    """Account for what OpenAI put beside the chats, and leave what the person put there."""
    export = out.export
    homes = {folder_of(path) for path in chats}
    manifests = [path for path in export.paths if name_of(path) == MANIFEST]
    shipped = {name for path in manifests for name in _check_manifest(out, path)}
    from_portal = any(_PORTAL_OTHER.search(path) for path in chats)
    for path in export.paths:
        name, at_home = name_of(path), folder_of(path) in homes
        if name in _REASONS and (at_home or name == MANIFEST):
            out.skip(path, _REASONS[name], "chatgpt")
        elif path in export.loose:
            continue
        elif _is_upload(export, path, homes) or (at_home and name in attached):
            out.skip(path, _UPLOAD_REASON, "chatgpt")
        elif from_portal and _PORTAL_ACCOUNT.search(path):
            out.skip(path, ACCOUNT_REASON, "chatgpt")
        elif path in shipped or _PORTAL_OTHER.search(path):
            out.skip(path, _OTHER_REASON, "chatgpt")


def _holds_chats(path: str, keys: set[str]) -> bool:
    if "mapping" in keys and ("current_node" in keys or {"author", "parent"} <= keys):
        return True
    bare = {"title", "create_time"} <= keys or {"title", "conversation_id"} <= keys
    return bare and named_like_chats(path) and keys.isdisjoint(("messages", "responses"))


def _is_upload(export: Export, path: str, homes: set[str]) -> bool:
    inside = (path.removeprefix(home) for home in homes if path.startswith(home))
    is_named_so = any(map(_UPLOAD.match, inside)) or bool(_PORTAL_UPLOADS.search(path))
    return is_named_so and path not in export.loose


def _check_manifest(out: Collector, path: str) -> set[str]:
    """Warn of the shards that it names and the export lacks. Returns every path that it names."""
    manifest = as_mapping(out.export.json(path))
    parts = {
        name: [as_text(file) for file in as_list(as_mapping(logical).get("files"))]
        for name, logical in as_mapping(manifest.get("logical_files")).items()
    }
    held = {name_of(member) for member in out.export.members}
    missing = [name for name in parts.get("conversations.json", []) if name_of(name) not in held]
    if missing:
        names = listed(missing if len(missing) <= 5 else [*missing[:4], "others"])
        out.warn(
            path,
            None,
            f"The export lacks {count(len(missing), 'file')} of chats that its manifest names: "
            f"{names}. Download it again, or add its other parts.",
        )
    others = (as_text(as_mapping(row).get("path")) for row in as_list(manifest.get("export_files")))
    return {folder_of(path) + name for names in (*parts.values(), others) for name in names}
