"""Names and codes that the user did not spell out: short forms, slips, and pieces of a longer address."""

import re
from collections.abc import Callable

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.features import Support
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.names import capitalised
from askgate.evidence.weighing.nearest import find_nearest
from askgate.evidence.weighing.paths import weigh_path
from askgate.evidence.weighing.pieces import find_as_piece, skips_a_folder
from askgate.languages import load
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import spaced_words, terms

_SUFFIX = re.compile(r"[ -]([a-z0-9]{1,2})(?![\w-])")
_SHORTEST = 3  # letters
_FEWEST_DROPPED = 3  # Dan is short for Daniel, and not for Dana


def weigh_name(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof | None:
    if argument.field.hints.sources is not None or not analysis.conversation.user:
        return None
    if not argument.said and (piece := find_as_piece(analysis, argument)):
        return piece
    if skips_a_folder(analysis, argument):
        return Proof("ungrounded")
    if not (argument.tool.changes_things and analysis.conversation.results):
        return None
    found = weigh(argument)
    if isinstance(found, Support) and "described" in found.features and _has_another_suffix(argument, found.mention):
        return Support({"in_record": 1, "one_of_several": 1}, "tool", found.quote)
    if not isinstance(found, Support) or found.features.keys() != {"in_record", "one_of_several"}:
        return None
    return _by_first_name(analysis, argument, found) or find_nearest(analysis, argument)


def weigh_code(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof | None:
    found = weigh_path(analysis, argument, weigh)
    if found is None:
        return weigh_name(analysis, argument, weigh)
    return (find_as_piece(analysis, argument) or found) if isinstance(found, Proof) else found


def _has_another_suffix(argument: Argument, mention: Mention | None) -> bool:
    """ "Prod eu" describes production-us better than any other entry, and still is not it."""
    own = _SUFFIX.search(argument.text) if "-" in argument.text and " " not in argument.text else None
    if not (own and mention) or own[1] in spaced_words(mention.doc.folded):
        return False
    said = _SUFFIX.match(mention.doc.folded, mention.end)
    return said is not None and bool(terms(said[1]) - mention.doc.cue_terms - argument.tool.terms)


def _by_first_name(analysis: CallAnalysis, argument: Argument, found: Support) -> Support | None:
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
