"""Which of the values in the user's words goes with which slot."""

from itertools import pairwise

from askgate.evidence.analysis import HINT, NAMED, PLAIN, CallAnalysis
from askgate.evidence.argument import Argument, find_candidates
from askgate.evidence.assertion import assertion_of
from askgate.evidence.tracking.requests import current_request, moods, opening_verb
from askgate.text.doc import Doc, Mention, Span
from askgate.text.patterns import outline
from askgate.text.terms import STOP_WORDS, group, listed, spaced_words, terms

_NEXT_WORD = 8  # characters
_MOST_PARTNERS = 8
_LONGEST_LIST = 30  # items


def best_swap(analysis: CallAnalysis, argument: Argument, mention: Mention) -> tuple[float, Argument | None]:
    """How much better the words would fit if this slot and a peer exchanged their values, and that peer."""
    best: tuple[float, Argument | None] = (0.0, None)
    for peer in analysis.peers(argument):
        there = placed(analysis, peer)
        is_pair = {argument.spec.role, peer.spec.role} == {"from", "to"} and argument.type == peer.type == "name"
        if peer.raw is None or peer.value == argument.value or not (there or is_pair) or not _are_alike(argument, peer):
            continue
        if argument.in_list and there and there.doc is not mention.doc:
            continue
        signs = [_pull(analysis, argument, peer, mention, is_pair), _pull(analysis, peer, argument, there, is_pair)]
        # Where the two disagree, the later message decides.
        gains = [gain for _, gain in signs]
        gain = sum(gains) if min(gains) >= 0 else max(signs)[1] if signs[0][0] != signs[1][0] else 0
        if there and (in_turn := _are_in_turn(argument, mention, peer, there)) is not None:
            gain = 0 if in_turn else 2 * PLAIN
        if gain > best[0]:
            best = gain, peer
    return best


def _are_in_turn(argument: Argument, mention: Mention, peer: Argument, there: Mention) -> bool | None:
    """For "width and height are 30 and 20": whether the values come in the order of their names."""
    doc, (first, second) = mention.doc, sorted((mention.span, there.span))
    if there.doc is not doc or not doc.has_tag("and", first[1], second[0]) or doc.words_in(first[1], second[0]):
        return None
    opening = doc.sentence(*first)[0]
    own, other = (
        [start for term in names for start, _ in doc.term_spans.get(term, ()) if opening <= start < first[0]]
        for names in (argument.spec.name_terms - peer.spec.name_terms, peer.spec.name_terms - argument.spec.name_terms)
    )
    if not own or not other or not doc.has_tag("and", *sorted((max(own), max(other)))):
        return None
    return (max(own) < max(other)) == (mention.start < there.start)


def _pull(
    analysis: CallAnalysis, argument: Argument, peer: Argument, mention: Mention | None, is_pair: bool
) -> tuple[int, float]:
    """The latest message that tells which of two slots the argument's value is for, and its pull towards the peer."""
    mentions = [
        *argument.said[-4:],
        *filter(None, [mention]),
        *(_by_its_noun(analysis, argument, peer) if is_pair else ()),
    ]
    for each in sorted(mentions, key=lambda each: each.position, reverse=True):
        if gain := analysis.fit(peer, each) - analysis.fit(argument, each):
            return each.doc.index, gain / 2 if is_pair else gain
    return -1, 0.0


def _by_its_noun(analysis: CallAnalysis, argument: Argument, peer: Argument) -> list[Mention]:
    """Where the user says "the hotel" for the one of two places that was spoken of as a hotel."""
    for each in (argument, peer):
        if ("spoken of", each) not in analysis.memo:
            analysis.memo["spoken of", each] = _spoken_of(analysis, each)
    nouns = analysis.memo["spoken of", argument] - analysis.memo["spoken of", peer] | argument.wording - peer.wording
    found = [
        Mention(doc, *span, loose=True)
        for doc in analysis.conversation.user[-3:]
        for noun in (nouns - peer.wording) & doc.terms - doc.cue_terms
        for span in doc.term_spans.get(noun, ())
    ]
    return [
        each
        for each in found
        if not each.doc.quantities_in(each.start, each.end) and analysis.surroundings(each).frame[:1] != ("to",)
        if not each.text.isascii() or analysis.surroundings(each).frame[:1] in [(w,) for w in listed("determiners")]
    ]


def _spoken_of(analysis: CallAnalysis, argument: Argument) -> set[str]:
    """The terms of the exchange in which the value first came up."""
    for doc in analysis.conversation.docs:
        if doc.role in ("user", "assistant") and (found := analysis.mentions(argument, doc)):
            own = terms(doc.folded[slice(*doc.sentence(found[0].start, found[0].end))])
            asked = doc.previous.terms if doc.role == "assistant" and doc.previous else set()
            return (own | asked) - analysis.tool.terms
    return set()


def placed(analysis: CallAnalysis, argument: Argument) -> Mention | None:
    """The user's latest words for the value: those that spell it, or that describe its record."""
    return argument.said[-1] if argument.said else analysis.memo.get(("described", argument))


def fits_elsewhere(analysis: CallAnalysis, argument: Argument, mention: Mention) -> bool:
    """Whether the mention answers another slot, which has no value of its own in the user's words."""
    if (mention.loose and argument.type == "number") or not mention.doc.tags.isdisjoint(("same", "every", "product")):
        return False
    if argument.type == "name" and argument.spec.role == "to" and "place" in argument.spec.sorts:
        around = analysis.surroundings(mention)
        if around.role and analysis.fit(argument, mention) < 0:
            return True
    peers = [
        peer
        for peer in analysis.peers(argument)
        if all(map(mention.overlaps, peer.said[-4:])) and _are_alike(argument, peer)
        if peer.raw is None or peer.takes_same_sort(argument)
    ]
    return (
        bool(peers) and analysis.fit(argument, mention) <= 0 and any(analysis.fit(p, mention) >= NAMED for p in peers)
    )


def better_rival(analysis: CallAnalysis, argument: Argument, mention: Mention) -> tuple[float, Mention | None]:
    """An unused value in the same message that the wording ties to this slot more clearly, and by how much."""
    best: tuple[float, Mention | None] = (0.0, None)
    doc = mention.doc
    if argument.in_list or not (argument.type != "name" or argument.tool.changes_things or argument.spec.role):
        return best
    rivals = analysis.affirmed_rivals(argument, doc)
    own = max(_urge(analysis, argument, said) for said in (mention, *argument.said[-4:])) if rivals else 0
    for rival in rivals:
        if rival.end <= mention.start and doc.corrects(rival.end, doc.clause(mention.start, mention.end)[1]):
            continue
        fit = analysis.fit(argument, rival)
        if any(analysis.fit(peer, rival) > fit for peer in analysis.peers(argument)):
            continue
        margin = _urge(analysis, argument, rival) - own
        # As in "from Tuesday to Thursday", where the tool takes only the new value.
        roles = analysis.surroundings(mention).role, analysis.surroundings(rival).role
        if roles == ("from", "to") and argument.spec.role != "from" and 0 < rival.start - mention.end <= _NEXT_WORD:
            are_alike = argument.type != "name" or mention.text.istitle() == rival.text.istitle()
            margin += PLAIN * (argument.tool.changes_things and are_alike)
        elif argument.type == "name" and (own >= 0 or (margin + own <= 0 and own > -PLAIN)):
            continue  # any capitalised word is a rival of a name, so its own words must speak against it
        if margin > best[0]:
            best = margin, rival
    return best


def alternative(analysis: CallAnalysis, argument: Argument, mention: Mention) -> Mention | None:
    """The other half of "Monday or Tuesday"."""
    doc = mention.doc
    for rival in analysis.rivals(argument, doc) if "or" in doc.tags and not argument.in_list else ():
        gap = min(mention.end, rival.end), max(mention.start, rival.start)
        if gap[1] - gap[0] < 40 and doc.has_tag("or", *gap) and not doc.corrects(*gap) and doc.words_in(*gap) <= 1:
            return rival
    return None


def goes_with_another(analysis: CallAnalysis, argument: Argument, mention: Mention) -> bool:
    """Of two requests or items, the call has one's name and the other's figure: "Send Mia $60 and Tom $25"."""
    doc = mention.doc
    if not argument.tool.changes_things or argument.in_list or "same" in doc.tags:
        return False
    if argument.item:
        return argument in _crossed(analysis)
    if argument.family == "text":
        return False
    own = analysis.surroundings(mention).phrase
    partners = [found for each in analysis.families["text"][:_MOST_PARTNERS] if (found := placed(analysis, each))]
    if any(each.doc is doc and own[0] <= each.start < own[1] for each in partners):
        return False
    has_subject = doc.words_in(own[0], mention.start) + doc.words_in(mention.end, own[1]) > 0
    for partner in partners if has_subject and "every" not in doc.tags else ():
        start, end = analysis.surroundings(partner).phrase
        if partner.doc is doc and not doc.corrects(
            min(partner.end, mention.end), max(partner.start, mention.start + 1)
        ):
            beside = (rival for rival in analysis.affirmed_rivals(argument, doc) if start <= rival.start < end)
            if any(_urge(analysis, argument, rival) >= _urge(analysis, argument, mention) for rival in beside):
                return True
        may_be_money = argument.spec.dimension == "money" or argument.field.type == "number"
        if may_be_money and not partner.loose and _is_anothers_share(analysis, partner, mention):
            return True
    return False


def stated_values(analysis: CallAnalysis, argument: Argument, *, sure: bool) -> list[Mention]:
    """What the user gave for the slot, whatever the call has: those of the latest message with any, best first.

    `sure` takes only those that the wording ties to this very slot, since they will overrule the agent.
    """
    if sure and argument.type == "name" and (not argument.tool.changes_things or argument.names_a_place):
        return []
    for doc in reversed(current_request(analysis)):
        fits = [(analysis.fit(argument, rival), rival) for rival in analysis.affirmed_rivals(argument, doc)]
        if fits := [(fit, rival) for fit, rival in fits if _belongs(analysis, argument, rival, fit, sure)]:
            return [rival for _, rival in sorted(fits, key=lambda pair: (-pair[0], -pair[1].start))]
    return []


def _belongs(analysis: CallAnalysis, argument: Argument, mention: Mention, fit: float, sure: bool) -> bool:
    if fit < 0 or goes_with_another(analysis, argument, mention):
        return False
    contenders = [peer for peer in analysis.peers(argument) if not peer.said and peer.takes_same_sort(argument)]
    best_other = max((analysis.fit(peer, mention) for peer in contenders), default=-1)
    if best_other > fit or (best_other == fit and (sure or argument.spec.role != "from")):
        return False
    is_needed, noun = not sure and argument.field.required, analysis.surroundings(mention).noun
    if argument.type == "label":  # "business" in "a business trip" describes something else
        return not sure or fit > 0 or not (mention.loose or noun)
    if argument.type in ("date", "time"):
        is_plain = mention.quantity is not None and mention.quantity.kind == argument.type
        return is_plain and (not sure or fit > 0 or (argument.tool.changes_things and not analysis.peers(argument)))
    if argument.type == "number":
        is_party = mention.doc.has_tag("party", mention.start - 4, mention.start)  # "a table for six"
        is_party = (
            is_party
            and bool(argument.spec.terms & group("person"))
            and not (mention.quantity and mention.quantity.unit)
        )
        return fit >= (NAMED if sure else HINT) or (not noun and ((is_needed and not contenders) or is_party))
    if argument.type == "code":
        return fit > 0 or is_needed
    if argument.is_address or argument.names_a_place:
        return not sure and (is_needed or fit > 0)
    is_code = " " not in mention.text and any(map(str.isdigit, mention.text))
    return fit >= (NAMED if sure else HINT) and (is_code or not sure)


def _urge(analysis: CallAnalysis, argument: Argument, mention: Mention) -> float:
    """Its fit, and whether its clause asks for the action or only tells of something: "It cost $80. Refund $20"."""
    doc, urge = mention.doc, analysis.fit(argument, mention)
    if not argument.tool.changes_things:
        return urge
    start, end = doc.clause(mention.start, mention.end)
    tags = doc.tags_in(start, mention.start) | doc.tags_in(mention.end, end)
    is_unwanted = not tags.isdisjoint(("negative", "complains", "spoils", "excludes", "prohibits", "withdraws"))
    if assertion_of(argument, mention) != "affirmed" or (is_unwanted and tags.isdisjoint(("below", "above"))):
        return urge - PLAIN
    if any(scope.category == "spared" and scope.cue.start < mention.start for scope in doc.scopes(*mention.span)):
        return urge  # in "keep A and scrap B", the verb is only B's
    start, end = _head_of_list(doc, (start, end))
    if ((start, end), "requested") in moods(argument.tool, doc):
        return urge + PLAIN
    if argument.type != "name" and not opening_verb(doc, (start, end)).isdisjoint(group("wishes") | group("handles")):
        return urge + PLAIN
    opening = doc.folded.rfind("(", 0, mention.start)
    is_bracketed = doc.folded.rfind(")", 0, mention.start) < opening < mention.start - 1
    if is_bracketed or doc.has_tag("aside", *doc.sentence(mention.start, mention.end)):
        return urge - PLAIN
    if argument.family == "text" and not urge and _is_only_told_of(mention):
        return -PLAIN
    if doc.has_tag("copula", mention.start - _NEXT_WORD, mention.start) and not urge:
        return -NAMED
    return urge + (PLAIN if argument.family == "text" and not tags.isdisjoint(("request", "yes", "only")) else 0)


def _head_of_list(doc: Doc, clause: Span) -> Span:
    """The clause whose verb a list's later items share: "Send Mia $10, Tom $20 and Ana $30"."""
    opening, end = doc.sentence(*clause)
    if not doc.tags_in(clause[0], end) & {"and"}:
        return clause
    head = clause
    for _ in range(_LONGEST_LIST):
        words = doc.text[slice(*head)].split()
        is_an_item = all(not word.isalpha() or not word.islower() or word in STOP_WORDS for word in words)
        if head[0] <= opening or not is_an_item or doc.tags_in(*head) & {"break", "copula"} or doc.corrects(*head):
            break
        head = doc.clause(head[0] - 1, head[0] - 1)
    return head


def _is_only_told_of(mention: Mention) -> bool:
    """The subject of a remark to which nothing points back, as in "Dana is away, so give it to Omar"."""
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    is_subject = not doc.words_in(start, mention.start) and doc.has_tag("copula", mention.end, mention.end + 2)
    is_praised = not doc.tags_in(mention.end, end).isdisjoint(("yes", "okay", "request", "to_after", "from_after"))
    return is_subject and not is_praised and set(spaced_words(doc.folded[end:])).isdisjoint(listed("anaphors"))


def _is_anothers_share(analysis: CallAnalysis, party: Mention, amount: Mention) -> bool:
    """The party's own amount was left open, or the amount was given for one that was listed with it."""
    clause = party.doc.clause(party.start, party.end)
    if party.position > amount.position:
        return party.doc.has_tag("vague", *clause) and "same" not in party.doc.tags
    if party.doc is amount.doc or not party.doc.has_tag("and", *clause):
        return False
    words = amount.doc.text[slice(*amount.doc.clause(amount.start, amount.end))].split()
    return any(
        len(word) > 1 and word.istitle() and word in words for word in party.doc.text[slice(*clause)].split()[1:]
    )


def _crossed(analysis: CallAnalysis) -> set[Argument]:
    """The fields of list items that the call pairs up otherwise than the user did.

    However "pay Ana 180 and Ben 95" is worded, the amounts come in the order of the names.
    """
    if "crossed" not in analysis.memo:
        anchors: dict[object, Argument] = {}
        for each in analysis.families["text"]:
            if each.item and not each.in_list and each.said:
                anchors.setdefault(each.item, each)
        columns: dict[object, list[tuple[int, Argument]]] = {}
        for each in analysis.arguments:
            anchor = anchors.get(each.item)
            if anchor and anchor is not each and len(each.said) == len(anchor.said) == 1 and not each.in_list:
                doc = each.said[0].doc
                if doc is anchor.said[0].doc and not doc.corrects() and "change" not in doc.tags:
                    columns.setdefault((doc.index, each.column), []).append((anchor.said[0].start, each))
        crossed = analysis.memo["crossed"] = set()
        for entries in columns.values():
            for (start, first), (other, second) in pairwise(sorted(entries, key=lambda entry: entry[0])):
                one, two = first.said[0], second.said[0]
                if one.start > two.start or (
                    one.start == two.start and _has_its_own(analysis, first, one, start, other)
                ):
                    crossed |= {first, second}
    found: set[Argument] = analysis.memo["crossed"]
    return found


def _has_its_own(analysis: CallAnalysis, argument: Argument, shared: Mention, *anchors: int) -> bool:
    """Two items rest on one figure, though the user gave them apart."""
    doc = shared.doc
    are_apart = len({doc.phrase(at, at + 1) for at in anchors}) > 1 and doc.tags.isdisjoint(("every", "product"))
    has_others = len(find_candidates(argument, doc)) > 1 or "article" in doc.tags
    return argument.type == "number" and are_apart and (has_others or shared.start < min(anchors))


def _are_alike(argument: Argument, peer: Argument) -> bool:
    if argument.family != "text" or {argument.spec.role, peer.spec.role} == {"from", "to"}:
        return True
    if argument.type != peer.type or peer.raw is None or argument.field.options != peer.field.options:
        return False
    if argument.type == "code":
        return outline(argument.text) == outline(peer.text)
    are_proper = str(argument.raw).istitle() and str(peer.raw).istitle() and argument.tool.changes_things
    are_proper = are_proper and argument.takes_same_sort(peer) and argument.wording.isdisjoint(peer.wording)
    return argument.type == "label" or are_proper or argument.spec.head == peer.spec.head
