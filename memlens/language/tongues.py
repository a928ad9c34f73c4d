"""Tells English from other languages, and finds in those what matching words would miss."""

import re
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import Any

import regex

from memlens.language import lexicon

# Short English notes look a little like many languages, so another must win by far.
_ODDS, _SURE = 25, 0.3
_LETTER, _NOT_LATIN = regex.compile(r"\p{L}"), regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
# English words that are words of no other common language.
_ENGLISH = {"the", "and", "with", "for", "of", "not", "that", "this", "from"} | (
    lexicon.PERSONAL_VERBS - {"is", "was", "has"}
)
_NEGATION = regex.compile(
    r"""不(?![错过仅但管同少断久足])|没有?|沒有?|禁止|切勿|勿|别(?=[用再发说写做])|避免|无法
      | な(?:い|かった|く)(?!と|ては)|ません
      | 않|(?<=^|\ )(?:안|못)\ |아니|없|금지|마세요|말\ 것
      | (?i:\b(?:nicht|nie|niemals|kein(?:e[mnrs]?)?|nunca|jamás|jamais|não|niet|geen|nooit
              |не|нет|никогда)\b | \bne\ (?=\w+\ (?:pas|plus))|\bn'(?=\w+\ (?:pas|plus)))""",
    regex.VERBOSE,
)
# The negations above that need no other alphabet. It is much quicker to look for.
_ASCII_NEGATION = re.compile(r"n(?:icht|ie|unca|ooit|e \w+ p|'\w+ p)|kein|jamais|geen")
_DISLIKES = {"讨厌": "喜欢", "討厭": "喜歡", "嫌い": "好き", "苦手": "好き", "싫어": "좋아"}
_DISLIKE = regex.compile("|".join(_DISLIKES))
_THE_USER = regex.compile(r"^(?:用[户戶]的?|ユーザー[はがの]?|사용자[는가의]? ?)")
_RELATIVE = regex.compile(
    "姐姐|妹妹|哥哥|弟弟|妈妈|爸爸|母亲|父亲|妻子|丈夫|老婆|老公|儿子|女儿|朋友|同事|老板"
    "|(?:姉|妹|兄|弟|母|父|妻|夫|息子|娘|友人|同僚|上司)(?=さん|[はがの])"
    "|언니|누나|오빠|동생|어머니|아버지|엄마|아빠|아내|남편|아들|딸|친구|동료"
)
_TAKES_ONE_VALUE = regex.compile(
    r"住在|名字|名叫|时区|生日|最喜欢|默认|に住|在住|名前|誕生日|에 (?:살|산|거주)|이름|생일"
    r"|(?i:\b(?:wohnt|lebt|heißt|vive en|se llama|habite|s'appelle|mora em|woont)\b)"
)
_ASCII_ONE_VALUE = re.compile("wohnt|lebt|vive en|se llama|habite|s'appelle|mora em|woont")
_OTHER_SCRIPT = re.compile("[\u00c0-\u1fff\u3040-\ud7ff]")
_UNIT = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]|\w+")

# The marker of a sentence that is negated in another language.
NEGATED = ("negation", "yes")


@lru_cache(maxsize=50_000)
def is_english(text: str) -> bool:
    # A character of Chinese, Japanese or Korean says as much as several letters.
    if not text.isascii() and len(_NOT_LATIN.findall(text)) * 6 > len(_LETTER.findall(text)):
        return False
    if not _ENGLISH.isdisjoint(text.lower().split()):
        return True
    chances = dict(_identifier().rank(text[:400]))
    best = max(chances.values())
    return bool(best < _SURE or best < _ODDS * chances["en"])


def may_be_marked(sentence: str) -> bool:
    """False if `is_negated`, `plain` and `relatives` can find nothing in it."""
    return bool(_OTHER_SCRIPT.search(sentence) or _ASCII_NEGATION.search(sentence.lower()))


def takes_one_value(sentence: str) -> bool:
    lower = sentence.lower()
    may = _OTHER_SCRIPT.search(lower) or _ASCII_ONE_VALUE.search(lower)
    return bool(may and _TAKES_ONE_VALUE.search(sentence))


def has_negation(text: str) -> bool:
    return bool(_NEGATION.search(text) or _DISLIKE.search(text))


def is_negated(sentence: str) -> bool:
    return (len(_NEGATION.findall(sentence)) + len(_DISLIKE.findall(sentence))) % 2 == 1


def plain(sentence: str) -> str:
    """Without its negation, and without "the user"."""
    liked = _DISLIKE.sub(lambda found: _DISLIKES[found[0]], sentence)
    return _THE_USER.sub("", _NEGATION.sub("", liked))


def relatives(sentence: str) -> list[str]:
    """Those that the sentence opens with, and so is about."""
    return _RELATIVE.findall(_THE_USER.sub("", sentence)[:4])


def fill_one_slot(first: str, second: str) -> bool:
    """True if the two are one sentence but for a short stretch."""
    ours, theirs = _UNIT.findall(first), _UNIT.findall(second)
    edits = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    changed = [edit for edit in edits if edit[0] != "equal"]
    return len(edits) > 1 and [edit[0] for edit in changed] == ["replace"]


def give_rival_values(first: str, second: str) -> bool:
    """Two homes, say, or two names."""
    ours, theirs = _TAKES_ONE_VALUE.findall(first), _TAKES_ONE_VALUE.findall(second)
    if not ours or ours != theirs or is_negated(first) or is_negated(second):
        return False
    first, second = plain(first), plain(second)
    # In Japanese and Korean the place comes before its verb; elsewhere that would be the subject.
    same_subject = ours[0][0] in "に在에" or first.split(ours[0])[0] == second.split(ours[0])[0]
    return same_subject and fill_one_slot(first, second)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
