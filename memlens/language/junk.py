"""Recognises text that was stored as a memory and says nothing worth remembering."""

import re

_FORMS = {
    "error": r"""(?:\w{2,30}(?:Error|Exception)|error|fatal|panic|npm\ err!)(?:\ \d{3})?:\ \S
        | Traceback\ \(most | \[?(?-i:ERROR|FATAL)\]?\s | E(?:NOENT|ACCES|PERM|CONN\w+|TIMEDOUT):
        | (?:HTTP\ )?[45]\d\d:?
          \ (?:bad\ request|bad\ gateway|unauthori|forbidden|not\ found|internal\ server|too\ many)
        | (?:an\ (?:unexpected\ )?error\ (?:has\ )?occurred|something\ went\ wrong
            |rate\ limit\ exceeded|(?:the\ )?request\ (?:timed\ out|failed)
            |connection\ (?:refused|timed\ out)) (?:[.:,]|$|\ with)
        | (?:ba|z)?sh:\ .*(?:not\ found|denied) | (?:错误|エラー|오류)[:：]\ ?[A-Za-z\d]""",
    "tool output": r"""[\[{]\ *["{].*[\]}],?$ | </?(?:tool|function)_(?:call|result|use|response)
        | \[?(?:tool|function)\ (?:call|result|output)\]?[:\]] | (?:stdout|stderr):
        | (?:(?:command|process)\ )?exit(?:ed\ with)?\ (?:code|status):?\ \d+\W*$
        | [d-][rwx-]{9}[ @+] | diff\ --git
        | exec\ (?:completed|failed)\ \( | (?:HEARTBEAT_OK|NO_REPLY)\W*$""",
    "prompt": r"""</?system[\w-]*> | <\|\w+\|> | \[/?INST\] | \[system(?:\ \w+)?[\]:]
        | system\ prompt:(?!\ \S+$) | system:\ (?:\[|you\ )
        | you\ are\ (?:an?\ (?:helpful\ (?:ai\ )?|ai\ )assistant|a\ large\ language)
        | knowledge\ cut-?off: | (?:conversation\ info|sender)\ \(untrusted
        | a\ new\ session\ was\ started
        | read\ heartbeat\.md\ if\ it\ exists | pre-compaction\ memory\ flush | \[cron:
        | this\ session\ is\ being\ continued | 你是一个(?:有用|乐于助人)的""",
    "dream": r"""(?:reflections?:\ )?theme:\ .{1,60}\ kept\ surfacing
        | candidate:\ .*confidence:\ ?[\d.]
        | write\ a\ dream\ diary | no\ strong\ (?:patterns|candidate\ truths)\ surfaced
        | .{0,300}confidence:\ [\d.]+\W+evidence:\ .*(?:recalls|status):""",
    "pleasantry": r"""(?:(?:sure(?:\ thing)?|ok(?:ay)?|of\ course|certainly|absolutely
            |great(?:\ question)?|got\ it|good\ (?:morning|night)|sounds\ good
            |understood|noted|thanks|thank\ you|you['’]re\ welcome|no\ problem|hello|hi(?:\ there)?
            |(?:I['’]m\ |I['’]d\ be\ )?(?:happy|glad)\ to\ help(?:\ with\ that)?
            |(?:I\ )?hope\ (?:this|that)\ helps|have\ a\ (?:great|nice|good)\ \w+
            |how\ (?:can|may)\ I\ (?:help|assist)(?:\ you)?(?:\ today)?
            |let\ me\ know\ if\ (?:you\ (?:need|have)|there['’]s)\ any[\w\ ]{1,40}
            |is\ there\ anything\ else[\w\ ]{0,30}|I['’]ll\ (?:remember\ that|keep\ that\ in\ mind)
            |好的|收到|谢谢|不客气|没问题|承知しました|かしこまりました|ありがとうございます
            |알겠습니다|감사합니다)
          (?:\W+|$)){1,5}$
        | (?:I['’]m\ sorry|I\ apologi[sz]e),?\ (?:but\ I|for\ the\ confusion)
        | as\ an\ ai\ (?:language\ )?model
        | (?:the\ )?(?:user|assistant)\ (?:said\ (?:hello|hi|thanks)
            |(?:greeted|thanked)\ the\ \w+)\W*$""",
    "empty": r"""[\W_]*$
        | \W*(?:null|undefined|nan|none|n/a|empty|object\ object|test|asdf\w*|placeholder
            |lorem\ ipsum.*|nothing\ to\ (?:save|store|remember)
            |no\ (?:new\ |relevant\ )?(?:memories|facts|information)
             (?:\ (?:found|provided|available|to\ \w+))?)\W*$""",
}
_KINDS = {kind: re.compile(form, re.I | re.X | re.S) for kind, form in _FORMS.items()}
_SPEAKER = re.compile(r"^(?:assistant|user): ", re.IGNORECASE)
# An error with its cure is a lesson.
_ADVICE = re.compile(
    r"\b(?:means|fix(?:ed)?|solution|workaround|because|caused|instead|when|if)\b|→", re.I
)
_WHAT = r"(?:entries|content|memories|memory|items|lines|notes|facts|sections?|file|list|document)"
_PLACEHOLDER = re.compile(
    rf"""\W*(?:note:\ )?(?:(?:all|the)\ )*
        (?: (?:rest|remainder|everything\ else)(?:\ of\ (?:the\ |this\ )?(?:{_WHAT}|\w+\.md))?
          | (?:\d+\ )?(?:remaining|other|previous|existing|earlier|more)\ (?:\d+\ )?{_WHAT} )
        \W+(?:(?:is|are|remains?|stays?|left|kept)\ )*
        (?:unchanged|(?:the\ )?same|as\ (?:before|is|above)|omitted|preserved|here)\b.{{0,40}}""",
    re.IGNORECASE | re.VERBOSE,
)
MERGE_MARKER = re.compile(r"^(?:[<>|]{7}(?: .*)?|={7})$", re.MULTILINE)


def is_placeholder(text: str) -> bool:
    """True for "(rest unchanged)", which a model writes in place of text that it leaves out."""
    return len(text) < 200 and bool(_PLACEHOLDER.fullmatch(text.strip()))


def junk_kind(text: str) -> str | None:
    if is_placeholder(text):
        return "placeholder"
    if MERGE_MARKER.fullmatch(text):
        return "merge marker"
    text = _SPEAKER.sub("", text.strip())
    kind = next((kind for kind, form in _KINDS.items() if form.match(text)), None)
    return None if kind == "error" and _ADVICE.search(text) else kind
