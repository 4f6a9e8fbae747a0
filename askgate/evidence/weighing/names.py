"""A listed person whom the user calls by a short form of their first name."""

from collections.abc import Callable

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.features import Support
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.names import capitalised
from askgate.languages import load
from askgate.text.doc import Mention
from askgate.text.folding import fold

_SHORTEST = 3  # letters
_FEWEST_DROPPED = 3  # Dan is short for Daniel, and not for Dana


def weigh_name(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof | None:
    if not (argument.tool.changes_things and analysis.conversation.results and analysis.conversation.user):
        return None
    found = weigh(argument)
    if not isinstance(found, Support) or found.features.keys() != {"in_record", "one_of_several"}:
        return None
    doc = analysis.conversation.user[-1]
    for span in () if doc.corrects() else capitalised(doc):
        mention, said = Mention(doc, *span, argument.raw, loose=True), doc.folded[slice(*span)].split()
        fitting = [each for each in found.options if _is_called(fold(str(each)).split(), said)]
        is_meant = fitting == [argument.raw] and assertion_of(argument, mention) == "affirmed"
        if is_meant and analysis.fit(argument, mention) >= 0:
            return Support({"in_record": 1, "described": 1}, "tool", found.quote, mention, doc.index)
    return None


def _is_called(name: list[str], said: list[str]) -> bool:
    if len(name) < 2 or said[1:] not in ([], name[1:]):
        return False
    is_start = name[0].startswith(said[0]) and _SHORTEST <= len(said[0]) <= len(name[0]) - _FEWEST_DROPPED
    nicknames = (file.get("names", {}).get(name[0], "").split() for file in load("nicknames").values())
    return is_start or said[0] == name[0] or any(said[0] in each for each in nicknames)
