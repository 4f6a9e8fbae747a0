"""Whether an amount was given for someone other than the call's own party."""

import re

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.target import Target
from askgate.text.doc import Mention
from askgate.text.replies import stock_phrase

_MOST_PARTIES = 5
_NAME_WORD = re.compile(r"(?<= )[A-Z][a-z]+\b")


def is_anothers_share(call: Call, target: Target, amount: Mention) -> bool:
    if target.shape != "number" or target.item or not call.act.changes_things or not _may_be_money(target):
        return False
    for party in call.families["text"][:_MOST_PARTIES]:
        if party.shape != "name" or not party.said or any(_share_a_clause(said, amount) for said in party.said):
            continue
        named = party.said[-1]
        if not (named.doc.tags | amount.doc.tags).isdisjoint(("same", "every")):
            continue
        if _is_left_open(named, amount) or _was_listed_with_its_payee(named, amount):
            return True
    return False


def _may_be_money(target: Target) -> bool:
    return target.topic.dimension == "money" or target.field.type == "number"


def _is_left_open(named: Mention, amount: Mention) -> bool:
    """As Bob's is in "Send Mia 60, and Bob some too"."""
    words = named.doc.folded[slice(*named.doc.clause(named.start, named.end))]
    return named.position > amount.position and bool(stock_phrase("some").search(words))


def _was_listed_with_its_payee(named: Mention, amount: Mention) -> bool:
    """As Carol is in "Pay Bob and Carol", before "Bob gets 50"."""
    start, end = named.doc.clause(named.start, named.end)
    if named.doc.index >= amount.doc.index or "and" not in named.doc.tags_in(start, end):
        return False
    beside_amount = " " + amount.doc.text[slice(*amount.doc.clause(amount.start, amount.end))]
    return not set(_NAME_WORD.findall(named.doc.text, start, end)).isdisjoint(_NAME_WORD.findall(beside_amount))


def _share_a_clause(name: Mention, amount: Mention) -> bool:
    start, end = amount.doc.clause(amount.start, amount.end)
    return name.doc is amount.doc and start <= name.start < end
