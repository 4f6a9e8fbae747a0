"""Whether anyone asked for an irreversible action at all."""

from askgate.evidence.analysis import CallAnalysis
from askgate.modules.local import phrasing
from askgate.modules.local.calls.entailment import entailment
from askgate.modules.local.heads import Features
from askgate.modules.local.models import Models
from askgate.modules.local.search import around, nearest, pieces_of
from askgate.text.terms import group


def is_in_question(analysis: CallAnalysis) -> bool:
    """Nobody used the tool's verb, and the user has neither agreed to it nor answered a question about it."""
    user = analysis.conversation.user
    is_a_deed = not analysis.tool.verbs.isdisjoint(group("acts") | group("removes"))
    if not (user and analysis.tool.changes_things and is_a_deed):
        return False
    agreed = any(doc.reply in ("agrees", "other") and analysis.conversation.prompt_for(doc) for doc in user[-20:])
    return not agreed and not any(asks_for_the_act(analysis.tool, doc) for doc in reversed(user))


def weigh_action(analysis: CallAnalysis, models: Models) -> Features:
    claim = phrasing.wants_action(analysis.definition)
    (pieces,) = nearest(models, pieces_of(analysis.conversation.user), [claim], 1)
    premise = around(pieces[0]).text if pieces else ""
    entails, _, denies = entailment(models, [(premise, claim)])[0].tolist()
    said, wanted = models.embed([premise, claim])
    last = analysis.conversation.user[-1]
    return {
        "entails": entails,
        "denies": denies,
        "similarity": float(said @ wanted),
        "only_asks": float(last.reply == "asks" and "request" not in last.tags),
    }
