"""A figure in composed text that the user gave only for the agent to know."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.languages import pattern
from askgate.text.doc import Doc, Span

_REACH = 6  # words


def withheld_figure(analysis: CallAnalysis, argument: Argument) -> str | None:
    """The user's words against telling a figure that the text has."""
    for claim in analysis.parts.get(argument, ()):
        for mention in analysis.heard(claim)[-1:]:
            doc = mention.doc
            for ban in pattern("prose", "withholds").finditer(doc.folded):
                start, end = _banned(doc, ban.span())
                if start <= mention.start < end:
                    return doc.text[slice(*doc.sentence(*ban.span()))].strip()
    return None


def _banned(doc: Doc, ban: Span) -> Span:
    """What follows the ban in its clause or, where that only points back, the last figure before it."""
    end = doc.clause(*ban)[1]
    if not pattern("prose", "points_back").match(doc.folded, ban[1]) or doc.quantities_in(ban[1], end):
        return ban[1], end
    figures = [*((each.start, each.end) for each in doc.quantities), *(span for span, _ in doc.codes)]
    last = max((span for span in figures if span[1] <= ban[0]), default=(0, 0))
    return last if len(doc.folded[last[1] : ban[0]].split()) <= _REACH else (0, 0)
