"""Whether anyone asked for an irreversible action at all."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.tracking.requests import asks_for
from askgate.modules.local import phrasing
from askgate.modules.local.calls.meaning import LEAST_SCORE
from askgate.modules.local.heads import Features
from askgate.modules.local.models import Models
from askgate.modules.local.search import around, nearest, pieces_of


def is_in_question(analysis: CallAnalysis) -> bool:
    """Nobody used the tool's verb, and the user has neither agreed to it nor answered a question about it.

    To ask for something to be added or made, people often name only the thing.
    """
    user = analysis.conversation.user
    if not (user and analysis.tool.is_known_change) or analysis.tool.hands_over or analysis.tool.creates:
        return False
    replies = (doc for doc in user[-20:] if analysis.conversation.prompt_for(doc))
    has_answered = any(doc.act in ("agrees", "delegates", "other") for doc in replies)
    return not has_answered and not any(asks_for(analysis.tool, doc) for doc in reversed(user))


def weigh_action(analysis: CallAnalysis, models: Models) -> Features:
    claim = phrasing.wants_action(analysis.definition)
    (pieces,) = nearest(models, pieces_of(analysis.conversation.user), [claim], 1)
    premise = around(pieces[0]).text if pieces else ""
    entails, _, denies = models.entail([(premise, claim)]).clip(LEAST_SCORE)[0].tolist()
    said, wanted = models.embed([premise, claim])
    last = analysis.conversation.user[-1]
    return {
        "entails": entails,
        "denies": denies,
        "similarity": float(said @ wanted),
        "only_asks": float(last.act == "asks" and "request" not in last.tags),
    }
