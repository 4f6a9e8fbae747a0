"""An argument that the call leaves out or leaves empty."""

from collections.abc import Iterator
from datetime import date

from askgate.evidence.analysis import HINT, CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assignment import stated_values
from askgate.evidence.features import Support
from askgate.evidence.proofs import Proof, is_findable
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.codes import CODE_SORTS
from askgate.evidence.recognizers.spelling import locate
from askgate.evidence.records import cells_of
from askgate.evidence.tracking.requests import current_request
from askgate.text.doc import Doc, Mention
from askgate.text.patterns import find_whole, outline
from askgate.text.terms import group, listed
from askgate.text.zones import words as time_words

_MOST_ARGUMENTS = 100  # past this, an unclaimed word tells nothing


def weigh_absence(analysis: CallAnalysis, argument: Argument) -> Support | Proof:
    field = argument.field
    probe = argument if argument.raw is None else read_argument(field, analysis.tool, None)
    takes_words = field.hints.sources is None or "user" in field.hints.sources
    stated = stated_values(analysis, probe, sure=True) if takes_words else []
    stated = [each for each in stated if each.value != 1 or each.text[0].isdigit()]  # "one" is mostly an article
    support = Support({"left_out": 1})
    if stated and _is_default(argument, probe.written(stated[0].value)):
        stated = []
    elif stated and (
        field.required or (_is_in_this_search(analysis, stated[0]) and not _tells_of_the_past(analysis, stated[0]))
    ):
        value = probe.written(stated[0].value)
        support.against("omitted", 1, [value] if field.type == "array" else value, stated[0].quote)
        return support
    if not field.required:
        if takes_words and len(analysis.arguments) <= _MOST_ARGUMENTS and (found := _unclaimed(analysis, probe)):
            support.against("unclaimed", found[0], None, found[1].quote)
        return support
    if field.default is not None:
        return support
    if argument.type == "blank" and (blank := _asked_blank(analysis, argument)):
        return blank
    stated = stated_values(analysis, probe, sure=False)
    suggested = probe.written(stated[0].value) if stated else None
    return Proof("missing", "missing", suggested, findable=is_findable(analysis, probe))


def _tells_of_the_past(analysis: CallAnalysis, mention: Mention) -> bool:
    """As the day in "it was sold on Saturday", or in "they signed this morning"."""
    doc = mention.doc
    start, end = doc.clause(mention.start, mention.end)
    words = doc.folded[start : mention.start].split()
    is_told = not set(words[:-1]).isdisjoint(listed("was"))
    is_over = isinstance(mention.value, date) and mention.value <= doc.today
    if is_over and not is_told and not analysis.tool.is_named_in(doc.folded[start:end]):
        is_told = analysis.tool.changes_things and bool(time_words("past_tense").search(doc.folded, start, end))
    return isinstance(mention.value, date) and is_told and not doc.has_tag("request", start, end)


def _is_in_this_search(analysis: CallAnalysis, mention: Mention) -> bool:
    """Each search has its own filters, so one that came before all of this one's values was another's."""
    given = (each.said[-1].doc.index for each in analysis.arguments if each.said)
    return analysis.tool.changes_things or mention.doc.index >= min(given, default=analysis.conversation.user[-1].index)


def _unclaimed(analysis: CallAnalysis, argument: Argument) -> tuple[float, Mention] | None:
    """Words of the request that nothing in the call accounts for, and that this slot could take; with how surely."""
    request = current_request(analysis)
    if not analysis.tool.changes_things:
        request = [doc for doc in request[-1:] if analysis.conversation.results or analysis.conversation.assistant]
    for doc in reversed(request):
        found = [*_unclaimed_values(analysis, argument, doc), *_names_of_slot(analysis, argument, doc)]
        if found:
            return max(found, key=lambda each: each[0])
    return None


def _unclaimed_values(analysis: CallAnalysis, argument: Argument, doc: Doc) -> Iterator[tuple[float, Mention]]:
    if argument.type in ("name", "structure"):
        # Whatever the schema calls it, an address or a code that the call has no place for may be this slot's.
        free = [
            span for span, _ in doc.codes if span[0] not in analysis.taken("text", doc) and not doc.quantities_in(*span)
        ]
        # Another of the call's own sort is for another call.
        own = {
            outline(each.text) for each in analysis.families["text"] if each.said and not analysis.tool.changes_things
        }
        free = [span for span in free if outline(doc.folded[slice(*span)]) not in own]
        values = [Mention(doc, *span, doc.text[slice(*span)]) for span in free]
    else:
        values = [] if argument.type == "prose" else analysis.affirmed_rivals(argument, doc)
    takers = [
        each
        for each in analysis.arguments
        if each.raw is None and not each.field.required and each is not argument and each.takes_same_sort(argument)
    ]
    for mention in values:
        fit, around = analysis.fit(argument, mention), analysis.surroundings(mention)
        if fit < 0 or any(analysis.fit(each, mention) > fit for each in takers) or _is_accounted_for(analysis, mention):
            continue
        quantity = mention.quantity
        if argument.type == "number":
            has_unit = quantity is not None and quantity.unit is not None
            is_a_figure = quantity is not None and quantity.kind == "number" and (has_unit or mention.text[0].isdigit())
            measures_it = has_unit and (argument.spec.dimension is not None or fit > 0)
            strength = (
                0
                if not is_a_figure or _is_default(argument, mention.value)
                else 1
                if fit >= HINT or measures_it
                else 0.6
                if not (has_unit or around.noun) or "count" in argument.spec.named
                else 0
            )
        elif argument.type in ("date", "time"):
            is_ahead = (
                quantity is not None
                and quantity.kind == argument.type
                and (argument.type == "time" or mention.value > doc.today)
            )
            strength = 1 if is_ahead and (fit > 0 or around.frame[:1] != ("on",)) else 0
        elif argument.type == "label":
            strength = 0 if _is_default(argument, mention.value) or (mention.loose and around.noun) else 0.8
        else:
            strength = (
                1 if fit > 0 or outline(doc.folded[mention.start : mention.end]) in ("email", "dashed", "plain") else 0
            )
        if strength and (analysis.tool.changes_things or fit > 0 or argument.type == "label"):
            yield strength, mention


def _names_of_slot(analysis: CallAnalysis, argument: Argument, doc: Doc) -> Iterator[tuple[float, Mention]]:
    """As "labelled android" names the slot `label`, though code cannot tell what its value is."""
    if argument.type not in ("name", "code", "prose", "structure"):
        return
    others = [each for each in analysis.arguments if each.spec is not argument.spec]
    own = argument.spec.name_terms - analysis.tool.terms - group("identifier") - group("composed") - group("handles")
    if not (hits := own & doc.terms):
        return
    hits -= {
        term for each in others for term in (*each.spec.name_terms, *(each.wording if each.raw is not None else ()))
    }
    if hits and len(hits) * 2 >= len(own):
        mention = locate(doc, hits, None)
        if not doc.scopes(mention.start, mention.end) and not doc.is_inquiry(mention.start):
            yield 0.7, mention


def _is_accounted_for(analysis: CallAnalysis, mention: Mention) -> bool:
    """It describes a record, repeats the agent, was looked up, or went into a value that was worked out."""
    conversation, doc = analysis.conversation, mention.doc
    if mention.start in analysis.memo.get(("describing", doc.index), ()) or doc.corrects(mention.end):
        return True
    written = doc.folded[mention.start : mention.end].strip("$€£¥ ")
    analysis.budget.spend(len(conversation.results))
    if len(written) > 3 and any(find_whole(each.folded, written) for each in conversation.results):
        return True
    looked_up = (each.message.answers for each in conversation.results if each.index > doc.index)
    if "@" in written and any(written in str(each.arguments).lower() for each in looked_up if each):
        return True
    family = "number" if mention.quantity and mention.quantity.kind == "number" else None
    worked_out = (
        each for each in analysis.arguments if each.raw is not None and not each.said and each.family != "text"
    )
    return family is not None and any(analysis.memo.get(("derived", each)) for each in worked_out)


def _asked_blank(analysis: CallAnalysis, argument: Argument) -> Support | None:
    """A required text may be empty where the user wants it so, or where it only goes on from another that is there."""
    if argument.spec.named & CODE_SORTS:
        return None
    for doc in reversed(analysis.conversation.user[-3:]):
        if "blank" in doc.tags:
            return Support({"said": 1}, "user", doc.quote)
    name = argument.field.name
    if not isinstance(argument.raw, str):
        return None
    first = name[:-1] + "1"
    is_continuation = name[-1:] in "23" and any(each.field.name == first and each.text for each in analysis.arguments)
    results = (doc for doc in analysis.conversation.results if name in doc.text)
    if is_continuation or any(cell.key == name and cell.value == "" for doc in results for cell in cells_of(doc)):
        return Support({"own_work": 1}, quote='""')
    return None


def _is_default(argument: Argument, value: object) -> bool:
    default = argument.field.default
    defaults = default if isinstance(default, list) else [default]
    return default is not None and str(value).lower() in (str(each).lower() for each in defaults)
