"""Tells words about a password ("is required") from words that are one ("is marmalade").

What is not known to describe a password is taken to be one, so a gap here hides a word too many.
"""

import re
from collections.abc import Sequence

from memlens.language.lexicon import FUNCTION_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# One of these ends a phrase, and starts what is said about it.
JOINING = _words(
    """and or but so if because since though although unless until while when whenever where which
    that for from with without at by as on in to via after before during inside behind under now
    today yesterday tomorrow again too btw please then is was are und oder aber für et mais pour y
    pero para и но"""
)
_GRAMMAR = (
    FUNCTION_WORDS
    | JOINING
    | _words(
        """something somewhere nowhere elsewhere someone whatever other another more less most much
        many few several like between among through across against above below near around down
        back almost already often sometimes rarely no enough far way
        probably definitely usually likely pretty fairly super maybe perhaps apparently obviously
        der die das den dem ein eine nicht kein im in auf zu sehr noch nur mit bei wie
        el la los las un una en muy demasiado su mi tu lo que de del con
        le les une dans sur trop très pas ne plus celui ce au à
        il nel troppo molto non o um uma não muito na het een niet te op inte ikke för
        в на не у слишком очень тот nie w za"""
    )
)
_PRODUCTS = _words("bitwarden 1password lastpass keepass keepassxc dashlane nordpass keychain")
_ABOUT = _PRODUCTS | _words(
    """wrong right correct incorrect valid invalid weak strong long short simple complex easy hard
    difficult good bad fine poor great better best worse worst safe unsafe secure insecure secret
    private public confidential sensitive insensitive personal unique common random optional
    mandatory necessary unnecessary essential important critical crucial vital obsolete empty blank
    missing absent present unknown known new old stale current previous temporary permanent same
    different identical similar equal active inactive live dead gone lost stolen broken forgotten
    written hidden given taken shown chosen sent set unset reset held put read built made found left
    due ready pending working failing expiring changing coming annoying confusing obvious tricky
    useless useful sufficient available unavailable readable acceptable guessable alphanumeric
    numeric plain plaintext cleartext clear text case lowercase uppercase default standard normal
    usual local global static dynamic free cheap expensive open first last next minimum maximum min
    max least twice daily weekly monthly quarterly yearly annually part able likely possible one two
    three four five six seven eight nine ten twelve sixteen twenty character characters chars letter
    letters digit digits symbol symbols word words bit bits bytes number numbers day days hours
    minutes months times name birthday see ask use uses using call check contact enter type click
    choose pick create generate change rotate rotates store stores save copy paste provide specify
    add remove run go try follow refer lives stays expires needs requires contains starts ends works
    need request select send share manager managers policy policies rule rules length strength hash
    hashes hashing salt field fields form box prompt page screen link email file files path variable
    env environment parameter argument option options flag header setting settings config protection
    authentication auth login recovery rotation expiry expiration requirement requirements hint
    storage management security access support note notes description status error failure id url
    user username vault keyring none null nil undefined true false n/a na tbd todo str string int
    integer bool boolean object varchar key value input data return pass continue break await lambda
    function const var offline online overdue handy awful outside remote external internal falsch
    richtig korrekt sicher unsicher schwach stark lang kurz leer neu alt geheim gültig ungültig
    erforderlich notwendig wichtig unbekannt abgelaufen vergessen siehe incorrecta correcta segura
    débil fuerte larga corta nueva secreta obligatoria necesaria válida faux obligatoire requis
    faible fort court vide nouveau valide invalide nécessaire inconnu obbligatoria debole corretta
    incorreta obrigatória fraca forte inválida onjuist verplicht verlopen zwak sterk geheim fel feil
    неверный слабый сложный простой надёжный обязателен хранится изменён устарел"""
)
_PARTICIPLE = re.compile(r"used|\w{2,}[^\We]ed|\w{3,}ible|\w+['’](?:s|t)")
_OTHER_PARTICIPLE = re.compile(r"ge\w{3,}t|\w{3,}(?:iert|[ai]d[ao]|ée?|[au]ta)")
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_PROSE = re.compile(
    "什么|什麼|多少|必|错误|錯誤|正确|安全|加密|一[个個种]|[的了吗嗎呢不否在空]|[をにでがの何]|ま[すせし]"
    "|ください|ない|無効|変更|保存|필수|무엇|뭐|[합습됩]니|세요|[에을를로]$|변경|저장|안전|.{13}"
)


def is_grammar(word: str) -> bool:
    return word.lower() in _GRAMMAR


def is_name(word: str) -> bool:
    """Whether a word is capitalised, which mid-sentence makes a value even of "Secret"."""
    return word.istitle() and word.isalpha() and len(word) > 2 and word.lower() not in _PRODUCTS


def is_about(word: str) -> bool:
    """True for a word that tells of a password, as "expired" and "case-sensitive" do."""
    parts = word.lower().split("-")
    if len(parts) > 2:
        return all(part in _GRAMMAR or part in _ABOUT for part in parts)
    has_prefix = parts[0] in ("per", "non", "auto")
    return has_prefix or parts[-1] in _ABOUT or bool(_PARTICIPLE.fullmatch(parts[-1]))


def leads_on(word: str) -> bool:
    """Whether a word starts a description if more follows. Alone, it may be "pudding"."""
    return bool(re.fullmatch(r"\w{3,}(?:ing|ly|able)", word))


def describes(words: Sequence[str], is_english: bool = True) -> bool:
    first = words[0]
    if re.match(f"[{UNSPACED}]", first):
        return bool(_UNSPACED_PROSE.search(first))
    if is_grammar(first) or (not is_english and _OTHER_PARTICIPLE.fullmatch(first)):
        return True
    about, grammar = sum(map(is_about, words)), sum(map(is_grammar, words))
    if len(words) > 1 and leads_on(first):
        about += 1
    # "correct horse battery staple" has one such word, and nothing that makes a sentence of it.
    return bool(about) and (about + grammar) * 2 >= len(words) - bool(grammar) * 2
