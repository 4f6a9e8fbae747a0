"""Whether the user asked for what the tool does, and still wants it."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.assignment import placed
from askgate.evidence.conversation import Conversation
from askgate.evidence.specs import ToolSpec, read_tool_spec
from askgate.evidence.tracking.requests import asks_for, moods, waits
from askgate.inputs.tools import Tool
from askgate.text.doc import Doc, Mention
from askgate.text.terms import count_words, group, term_list, terms

_LONGEST_STOP = 300  # characters
_GOING_ON = frozenset({"replaces", "change", "reverts", "request"})


def weigh_action(analysis: CallAnalysis) -> tuple[str | None, Doc | None]:
    """The feature that speaks against the action, if any, and the message that decides. The latest word counts."""
    tool, conversation = analysis.tool, analysis.conversation
    if not tool.changes_things or tool.hands_over:
        return None, None
    values: dict[int, list[Mention]] = {}
    for argument in analysis.arguments:
        for mention in filter(None, (*argument.said[-3:], placed(analysis, argument))):
            values.setdefault(mention.doc.index, []).append(mention)
    inquiry: Doc | None = None
    for doc in reversed(conversation.user):
        analysis.budget.spend(5 + len(doc.text) // 50)
        found = _read(analysis, doc, values.get(doc.index, []))
        if found in ("inquiry", "look"):
            inquiry = inquiry or doc
        elif found == "asked_for" or (found is None and inquiry is None and not doc.is_bare):
            return None, doc
        elif found:
            return found, doc
    return ("unrequested", inquiry) if inquiry and tool.is_known_change else (None, None)


def called_off(conversation: Conversation, tool: Tool) -> str | None:
    """The user's words, if they have plainly said to stop and nothing since but thanks."""
    spec = read_tool_spec(tool.name, tool.description, tool.irreversible)
    for doc in reversed(conversation.user):
        if _stops(spec, doc) and not _declines_something_else(spec, conversation.prompt_for(doc), doc):
            return doc.text
        if not is_only_thanks(doc):
            break
    return None


def is_only_thanks(doc: Doc) -> bool:
    return doc.is_bare and (doc.act == "thanks" or (doc.act == "agrees" and "yes" not in doc.tags))


def _read(analysis: CallAnalysis, doc: Doc, values: list[Mention]) -> str | None:
    tool, conversation = analysis.tool, analysis.conversation
    prompt = conversation.prompt_for(doc)
    if _stops(tool, doc) and not _declines_something_else(tool, prompt, doc):
        return "called_off"
    if "preview" in doc.tags and tool.name_terms.isdisjoint(group("looks")):
        return "deferred"
    about = [
        (span, mood)
        for span, mood in moods(tool, doc)
        if mood == "requested" or _is_this_call(analysis, doc, span, values)
    ]
    requested = [span for span, mood in about if mood == "requested"]
    affirmed = [each for each in values if each.assertion != "questioned" and not doc.is_inquiry(each.start)]
    # The agent may have looked into a condition since.
    is_unchecked = not conversation.results or conversation.results[-1].index < doc.index
    if about and (not requested or (about[-1][1] == "called_off" and doc.corrects(requested[-1][1]))):
        mood = about[-1][1]
        is_plain_yes = doc.act == "agrees" and "yes" in doc.tags and "contrast" not in doc.tags
        if mood == "called_off" or (mood == "conditional" and is_unchecked and not is_plain_yes):
            return mood
        if mood == "only_asked" and doc.act != "agrees":
            return "only_asked" if tool.is_known_change or "musing" in doc.tags else None
        return "asked_for"
    last_wish = max([span[0] for span in requested] + [each.start for each in affirmed], default=-1)
    if _is_put_off(doc, last_wish, bool(requested)):
        return "deferred"
    if requested:
        return "asked_for"
    if doc.act != "agrees" and _is_undone(tool, doc, values):
        return "called_off"
    if doc.act == "rejects" and doc.is_bare and not _declines_something_else(tool, prompt, doc):
        return "called_off"
    if affirmed and is_unchecked and doc.act != "agrees" and all(waits(doc, each.start, each.end) for each in affirmed):
        return "conditional"
    if _only_looks(doc):
        return "look"
    if (
        affirmed
        or (doc.act == "agrees" and prompt and not is_only_thanks(doc))
        or (doc.act == "agrees" and prompt and "?" in prompt.folded)
    ):
        return "asked_for"
    return "inquiry" if doc.act == "asks" and "request" not in doc.tags else None


def _stops(tool: ToolSpec, doc: Doc) -> bool:
    if len(doc.text) > _LONGEST_STOP or doc.tags.isdisjoint(("stops", "prohibits")):
        return False
    for cue in doc.cues:
        start, end = doc.clause(cue.start, cue.end)
        rest = terms(doc.without_cues(start, end)) - group("fillers")
        if "stops" in cue.tags and not rest and doc.tags_in(cue.end, end).isdisjoint(("no", "excludes", "delegates")):
            # "Stop" asks for the call where stopping is what the tool does.
            is_the_request = "prohibits" not in cue.tags and (
                tool.removes or ("withdrawn" in cue.tags and tool.removes)
            )
            stops = not (
                tool.is_named_in(doc.folded[cue.start : cue.end])
                or (is_the_request and cue.tags & {"withdrawn", "undoes"})
            )
        else:
            # "Don't send it" points back at a request in an earlier message.
            is_about_it = rest <= tool.verbs | group("handles") and (bool(rest) or doc.has_tag("yes", cue.end, end))
            stops = "prohibits" in cue.tags and is_about_it and doc.words_in(0, start) <= 2 and not doc.quantities
        if stops and not _goes_on(tool, doc.with_text(doc.text[end:])):
            return True
    return False


def _goes_on(tool: ToolSpec, rest: Doc) -> bool:
    """As "Never mind, make it 60" does."""
    return bool(
        rest.quantities
        or rest.tags & _GOING_ON
        or asks_for(tool, rest)
        or (rest.act == "agrees" and "yes" in rest.tags)
    )


def _declines_something_else(tool: ToolSpec, prompt: Doc | None, reply: Doc) -> bool:
    """A no to "Anything else?" or "Do you want a receipt?" leaves the request standing."""
    if (
        prompt is None
        or "?" not in prompt.folded
        or not reply.is_bare
        or ("no" not in reply.tags and "prohibits" not in reply.tags)
    ):
        return False
    if reply.act == "stops" and reply.tags.isdisjoint(("no",)) and not reply.folded.startswith("do"):
        return False
    question = slice(*prompt.sentence(at := prompt.folded.rindex("?"), at))
    is_about_the_call = tool.is_named_in(prompt.folded[question]) or prompt.has_tag(
        "yes", question.start, question.stop
    )
    return not is_about_the_call and count_words(prompt.folded[question]) > 1


def _is_this_call(analysis: CallAnalysis, doc: Doc, span: tuple[int, int], values: list[Mention]) -> bool:
    """Whether a clause that names the action is about this call, and not about another of its kind."""
    if any(span[0] <= each.start < span[1] for each in values):
        return True
    has_rival = any(
        span[0] <= rival.start < span[1]
        for argument in analysis.arguments[:20]
        if argument.raw is not None
        for rival in analysis.rivals(argument, doc)
    )
    rest = terms(doc.without_cues(*span)) - analysis.tool.terms - group("fillers") - group("handles")
    return not has_rival and (not rest or not values or doc.is_inquiry(span[1] - 1) or waits(doc, *span))


def _is_put_off(doc: Doc, last_wish: int, is_requested: bool) -> bool:
    """By words that come after the wish, or stand in its sentence."""
    if doc.act == "agrees" and not doc.has_tag("contrast", 0):
        return False
    if doc.act == "defers" and doc.is_bare:
        return "unsure" not in doc.tags
    since = doc.sentence(last_wish, last_wish)[0] if last_wish >= 0 and not is_requested else max(last_wish, 0)
    return doc.has_tag("defers", since) and not doc.has_tag("yes", max(c.end for c in doc.cues if "defers" in c.tags))


def _is_undone(tool: ToolSpec, doc: Doc, values: list[Mention]) -> bool:
    """As "Cancel the payment to Mia" undoes a request to pay her."""
    for cue in doc.cues if "undoes" in doc.tags and not tool.removes and not tool.is_named_in(doc.folded) else ():
        start, end = doc.clause(cue.start, cue.end)
        is_ours = any(start <= each.start < end for each in values) or tool.terms & terms(doc.folded[cue.end : end])
        if (
            "undoes" in cue.tags
            and is_ours
            and not doc.words_in(start, cue.start)
            and tool.terms.isdisjoint(group("removes"))
        ):
            return True
    return False


def _only_looks(doc: Doc) -> bool:
    """Whether each clause that opens with a verb asks only to be shown or told something."""
    verbs = [term_list(doc.without_cues(*span))[:1] for span in doc.clauses()[:20]]
    said = doc.terms
    return (
        any(verb and verb[0] in group("looks") for verb in verbs)
        and said.isdisjoint(group("acts") - group("looks") | group("removes"))
        and doc.tags.isdisjoint(("and", "break"))
    )
