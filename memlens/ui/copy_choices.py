"""The copies of an old claim, each with a box by which the person confirms it or rules it out."""

from collections import defaultdict

import streamlit as st

from memlens.eval import MemoryCheck, settle_copies
from memlens.language.sentences import count, shorten
from memlens.language.words import keywords
from memlens.memories import Inventory, Memory, inventory
from memlens.reports import labels
from memlens.store.snapshot import Snapshot
from memlens.ui import markup, session
from memlens.ui.scenario_form import Form

WORDINGS_SHOWN = 40
MATCHES_SHOWN = 6


def copy_choices(form: Form, check: MemoryCheck, snapshot: Snapshot) -> None:
    held = inventory(snapshot)
    if copies := [*check.stale, *check.fixed]:
        st.markdown(f"**Old copies that can reach an answer ({len(copies):,})**")
        fixed = f"This test fixes {len(check.fixed):,} of them. " if check.fixed else ""
        markup.caption(f"{fixed}Untick any that does not really say the old claim.")
        _boxes(form, check, held, copies, True)
    else:
        markup.caption("No copy of the old claim was found that can reach an answer.")
    doubtful = list(dict.fromkeys([*check.dismissed, *check.possible]))
    if doubtful:
        st.markdown(f"**Possible copies ({len(doubtful):,})**")
        markup.caption("These do not count unless you tick them. Tick any that says the old claim.")
        _boxes(form, check, held, doubtful, False)
    with st.expander("Did it miss a copy?"):
        words = keywords(st.text_input("Search memory for it", key=f"{form.key} missed"))
        listed_already = {memory.id for memory in (*copies, *doubtful)}
        found = (held.memories[n] for n, _ in held.index.search(words, len(listed_already) + 30))
        others = [
            memory for memory in found if memory.may_reach and memory.id not in listed_already
        ]
        _boxes(form, check, held, others[:MATCHES_SHOWN], False)
        if words and not others:
            markup.caption("No other memory that can reach an answer has those words.")


def _boxes(
    form: Form, check: MemoryCheck, held: Inventory, memories: list[Memory], ticked: bool
) -> None:
    """One box for each wording, since a sentence can be stored hundreds of times."""

    def changed(group: list[Memory], key: str) -> None:
        del st.session_state[key]
        settle_copies(check.scenario, session.current(), group, not ticked)

    groups: dict[str, list[Memory]] = defaultdict(list)
    for memory in memories:
        groups[memory.statement].append(memory)
    for text, group in list(groups.items())[:WORDINGS_SHOWN]:
        places = [
            f"{held.title(memory.view)} · {memory.place} · {labels.REACH[memory.reach]}"
            for memory in group[:3]
        ]
        places += [f"And {len(group) - 3:,} more"] if group[3:] else []
        where = (f":gray[:small[{markup.literal(place)}]]" for place in places)
        label = "  \n".join([markup.literal(shorten(text, 300)), *where])
        key = f"{form.key} copy {group[0].id} {ticked}"
        st.checkbox(label, ticked, key=key, on_change=changed, args=[group, key], width="stretch")
    if rest := max(0, len(groups) - WORDINGS_SHOWN):
        markup.caption(f"And {count(rest, 'more wording')}. A run's report lists them all.")
