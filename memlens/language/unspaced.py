"""Words of Chinese, Japanese, Korean and Thai, which have no spaces or join particles to words."""

import regex

SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
_RUN = regex.compile(r"\p{Han}+|[\p{Katakana}ー]+|\p{Hangul}+|\p{Thai}+")
_ONLY_HIRAGANA, _HANGUL = regex.compile(r"\p{Hiragana}{3,}"), regex.compile(r"\p{Hangul}")
# Chinese grammar: anywhere; at the start of a run; and unless it ends a noun such as 目的.
PARTICLES, OPENERS, DE, BEFORE_A_NOUN_DE = "了很也吗呢吧", "我是", "的", "目标標"
_CHINESE_PARTICLE = regex.compile(f"(?<![{BEFORE_A_NOUN_DE}]){DE}|[{PARTICLES}]|^[{OPENERS}]")
_KOREAN_ENDING = regex.compile(
    r"(?:합니다|입니다|습니다|한다|이다|하지|해요|하고|는다|함|임|에서|에게|으로|[은는이가을를에의도와과])$"
)


def pieces(run: str) -> list[str]:
    """Cuts a run into pairs of characters, which stand in for words. Hiragana is left out."""
    words = [word for script_run in _RUN.findall(run) for word in _stems(script_run) if word]
    if not words and _ONLY_HIRAGANA.fullmatch(run):
        words = [run]
    return [word[start : start + 2] for word in words for start in range(max(1, len(word) - 1))]


def _stems(word: str) -> list[str]:
    if _HANGUL.match(word):
        return [_KOREAN_ENDING.sub("", word)]
    return _CHINESE_PARTICLE.split(word)
