"""Which claims the calls of a conversation bear out."""

from collections.abc import Iterable, Sequence

from askgate.evidence.completion.claims import CompletionClaim, find_claims
from askgate.evidence.completion.deeds import Deed, read_deed
from askgate.evidence.conversation import Conversation
from askgate.inputs.messages import Message
from askgate.text.patterns import find_whole

_VAGUE = {"finished", "submitted"}  # "processed" and "initiated" do not say what was done
_WHOLES = {"order", "account", "money"}  # changed along with any of their parts


def unbacked_claims(text: str, messages: Sequence[Message], pack_words: Iterable[str] = ()) -> list[str]:
    """The parts of `text` that say an action has happened. Repeating or quoting `pack_words` is no claim."""
    claims = list(find_claims(text, pack_words))
    if not claims:
        return []
    conversation = Conversation.of(messages, None, None, ())
    deeds = [read_deed(result) for result in conversation.results]
    spoke = conversation.user[-1].index if conversation.user else -1
    return list(dict.fromkeys(claim.text for claim in claims if not _is_backed(claim, deeds, spoke)))


def _is_backed(claim: CompletionClaim, deeds: Sequence[Deed], spoke: int) -> bool:
    fitting = [deed for deed in deeds if _fits(deed, claim)]
    backing = [deed for deed in fitting if deed.succeeded]
    if not claim.codes and any(deed.acts and deed.index > spoke for deed in fitting if not deed.succeeded):
        backing = [deed for deed in backing if deed.index > spoke]  # it is about this turn's try, not an earlier one
    if not all(any(find_whole(deed.text, code) for deed in backing) for code in claim.codes):
        return False
    return bool(backing) and _has_amounts(claim, backing)


def _fits(deed: Deed, claim: CompletionClaim) -> bool:
    """Whether it is the same action on the same kind of thing."""
    if not deed.acts:
        is_reported = claim.actions & deed.actions or (deed.actions and "finished" in claim.actions)
        return claim.is_history or (not claim.is_own and bool(is_reported) and claim.subjects <= deed.subjects)
    if deed.is_pending:
        return claim.actions == {"submitted"} and claim.subjects <= deed.targets
    if deed.does_anything or claim.is_history:
        return True
    if claim.actions == {"changed"}:  # the result may show the whole record, so only the call says what changed
        is_same = "changed" in deed.aims or (not deed.aims and "changed" in deed.actions)
        return is_same and claim.subjects - _WHOLES <= (deed.targets if deed.aims else deed.subjects)
    is_same = bool(claim.actions & (deed.actions | _VAGUE)) or not deed.actions - _VAGUE
    return is_same and claim.subjects - {"money"} <= deed.subjects


def _has_amounts(claim: CompletionClaim, backing: Sequence[Deed]) -> bool:
    """Only where the agent chose the sums. Any other may be its own arithmetic over a result."""
    if not all(deed.amounts and "paid" in deed.aims for deed in backing):
        return True
    sent = [amount for deed in backing for amount in deed.amounts]
    sums = {*sent, sum(sent), *(amount / 100 for amount in sent)}  # an API may count in cents
    return not claim.amounts or not claim.amounts.isdisjoint(sums)
