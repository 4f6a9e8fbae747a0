"""Where a name stands in the talk: how it was brought up, and whether others have been brought up since."""

from askgate.evidence.filling.candidates import Candidate
from askgate.evidence.filling.naming import lead_of
from askgate.evidence.folding import fold
from askgate.evidence.matching.target import Target
from askgate.evidence.names import is_place
from askgate.evidence.reading.terms import group


def by_history(target: Target, candidate: Candidate, rivals: list[Candidate]) -> dict[str, float]:
    """`rivals` are all of the field's candidates."""
    if target.shape != "name" or target.item:
        return {}
    mention, value = candidate.mention, fold(candidate.mention.text)
    names = [each for each in rivals if each.origin == "name"]
    last_said = max(each.mention.passage.index for each in rivals if fold(each.mention.text) == value)
    since = [each for each in names if each.mention.passage.index > last_said]
    is_offer, is_town = candidate.reply is not None, is_place(value.partition(",")[0])
    things = [each for each in names if each.reply and _is_a_thing(each)]
    lead = lead_of(mention.passage, mention.start)
    in_same_message = [each for each in things if each.mention.passage is mention.passage]
    features: dict[str, float] = {"replaced_by_user": any(each.reply is None and _is_a_thing(each) for each in since)}
    if not _takes_a_thing(target):
        return features
    return features | {
        "replaced_by_offer": any(each in things for each in since),
        "in_last_offer": is_offer and bool(things) and last_said >= things[-1].mention.passage.index,
        "leads_offer": in_same_message[:1] == [candidate],
        "town_for_thing": is_town,
        "users_beside_offer": not is_offer and bool(things),
        **({f"after_{lead}": 1} if lead else {}),
    }


def _takes_a_thing(target: Target) -> bool:
    """One thing by its name, or a spot to book at, rather than a town or a sort of thing."""
    if "town" in target.topic.sorts:
        return False
    return target.act.changes_things if "place" in target.topic.sorts else target.topic.head in group("names")


def _is_a_thing(candidate: Candidate) -> bool:
    """One thing by its name: no town, no sort of thing, and no word that has its capital for coming first."""
    mention = candidate.mention
    passage = mention.passage
    is_first = not passage.folded[passage.sentence(mention.start, mention.end)[0] : mention.start].strip()
    is_sort = lead_of(passage, mention.start) == "sort"
    return not (is_place(fold(mention.text)) or is_sort or (is_first and " " not in mention.text))
