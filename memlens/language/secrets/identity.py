"""Card, bank and identity numbers. python-stdnum says which are real."""

import re
from collections.abc import Iterator
from importlib import import_module

from stdnum import iban, luhn
from stdnum.exceptions import InvalidComponent, ValidationError

from memlens.language.spans import Span

# What people call a number, and the library's modules that check it. Some are words too,
# unless in capitals.
_SCHEMES = {
    r"\bssn\b|social security|\bitin\b": "us.ssn us.itin",
    r"(?-i:\bSIN\b)|social insurance": "ca.sin",
    r"\bnhs\b": "gb.nhs",
    r"\b(?:dni|nif|(?-i:NIE))\b": "es.nif pt.nif",
    r"\bcpf\b": "br.cpf",
    r"\bcurp\b": "mx.curp",
    r"\bbsn\b|burgerservicenummer": "nl.bsn",
    r"steuer-?id|identifikationsnummer": "de.idnr",
    r"(?-i:\bNIR\b)|sécurité sociale": "fr.nir",
    r"codice fiscale": "it.codicefiscale",
    r"personnummer|fødselsnummer|\bcpr\b": "se.personnummer no.fodselsnummer dk.cpr",
    r"henkilötunnus": "fi.hetu",
    r"\bpesel\b": "pl.pesel",
    r"\bahv\b": "ch.ssn",
    r"\bpps\b": "ie.pps",
    r"\btfn\b|tax file": "au.tfn",
    r"aadhaa?r|(?-i:\bPAN\b)": "in_.aadhaar in_.pan",
    r"kimlik": "tr.tckimlik",
    r"身份证": "cn.ric",
    r"マイナンバー": "jp.in_",
    r"주민등록번호": "kr.rrn",
}
_ANY_SCHEME = r"national id|(?:identity|personal|\bid) (?:card|number)|tax (?:id|number)"
# These have no check digit, so the label alone must do.
_UNCHECKED = (
    r"passport|national insurance|\bni number|driv(?:er'?s|er’s|ing) licen[cs]e"
    r"|bank account|(?:checking|savings) account"
)
_CARD = r"card|visa|amex|karte|carte|tarjeta|cartão|карт|卡|カード|카드|\bcc\b"
_LABELS = "|".join((*_SCHEMES, _ANY_SCHEME, _UNCHECKED))
_GROUPED_CARD = r"[2-6]\d{3}[ -]\d{4,6}[ -]\d{4,5}"
_IBAN = r"[A-Z]{2}\d\d ?[A-Z0-9]{4} ?[A-Z0-9]{4}"
CUE = (
    rf"\b(?:{_GROUPED_CARD}|[2-6]\d{{12}}|{_IBAN}|\d{{3}}-\d\d-\d{{4}})"
    rf"|(?i:{_LABELS}|\biban\b)"
)

_START, _END = r"(?<![A-Za-z0-9_/])(?<!\d[.,-])", r"(?![A-Za-z0-9_]|[.,-]\d)"
_CARD_NUMBER = re.compile(rf"{_START}(?:{_GROUPED_CARD}(?:[ -]\d{{4}})?|[2-6]\d{{12,18}}){_END}")
_IBAN_NUMBER = re.compile(rf"{_START}[A-Z]{{2}}\d\d(?: ?[A-Z0-9]){{11,30}}", re.IGNORECASE)
_SSN = re.compile(rf"{_START}\d{{3}}-\d\d-\d{{4}}{_END}")
_LABEL = re.compile(_LABELS, re.IGNORECASE)
_NUMBER = re.compile(
    rf"[^\n.\d]{{0,40}}?(?:\. )?{_START}"
    rf"((?:[A-Z]{{2}} )?[A-Z]{{0,6}}\d[A-Z\d]*(?:[ .+-]\d[A-Z\d]*)*(?:[ -][A-Z](?! [a-z]))?){_END}"
)
_OF_A_THING = re.compile(
    r"(?i)\b(?:order|part|ref\w*|ticket|invoice|serial|tracking|imei|isbn|sku|phone|case)\b.{0,15}$"
)
_DIGITS = re.compile(r"[0-9][0-9]")
_DATE = re.compile(r"\d{4}[.-]\d\d[.-]\d{2,4}|\d\d[.-]\d\d[.-]\d{4}")


def find(text: str, start: int, end: int) -> Iterator[Span]:
    if not _DIGITS.search(text, start, end):
        return
    yield from _accounts(text, start, end)
    for match in _CARD_NUMBER.finditer(text, start, end):
        before, digits = _before(match), re.sub(r"\D", "", match[0])
        # One in ten of all numbers passes the check, so it must be written or named as a card.
        is_card = re.search(_CARD, before, re.IGNORECASE) or (
            digits != match[0] and not _OF_A_THING.search(before)
        )
        if is_card and len(digits) >= 13 and luhn.is_valid(digits):
            yield match.span()
    for match in _SSN.finditer(text, start, end):
        if _problem("us.ssn", match[0]) is None and not _OF_A_THING.search(_before(match)):
            yield match.span()
    for label in _LABEL.finditer(text, start, end):
        if (number := _NUMBER.match(text, label.end())) and _is_named_so(label[0], number[1]):
            yield number.span(1)


def _before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 60) : match.start()]


def _accounts(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _IBAN_NUMBER.finditer(text, start, end):
        # The pattern runs on into the next words.
        for word in re.finditer(r"\w+", match[0]):
            if word.end() >= 15 and iban.is_valid(match[0][: word.end()], check_country=False):
                yield match.start(), match.start() + word.end()


def _is_named_so(label: str, number: str) -> bool:
    if re.fullmatch(_UNCHECKED, label, re.IGNORECASE):
        return sum(map(str.isdecimal, number)) >= 6 and not _DATE.fullmatch(number)
    own = [names for name, names in _SCHEMES.items() if re.search(name, label, re.IGNORECASE)]
    problems = [_problem(name, number) for name in " ".join(own or _SCHEMES.values()).split()]
    # A number that is well formed, but was withdrawn or never issued, is still given as theirs.
    return None in problems or (bool(own) and InvalidComponent in problems)


def _problem(scheme: str, number: str) -> type[ValidationError] | None:
    try:
        import_module(f"stdnum.{scheme}").validate(number)
    except ValidationError as error:
        return type(error)
    return None
