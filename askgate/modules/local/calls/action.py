"""Whether anyone asked for an irreversible action at all."""

from askgate.evidence.matching.call import Call
from askgate.evidence.matching.stance import asks_for_the_act
from askgate.modules.local import phrasing
from askgate.modules.local.calls.entailment import entailment
from askgate.modules.local.heads import Features
from askgate.modules.local.models import Models
from askgate.modules.local.search import around, nearest, pieces_of
from askgate.text.terms import group


def is_in_question(call: Call) -> bool:
    """Nobody used the tool's verb, and the user has neither agreed to it nor answered a question about it."""
    user = call.conversation.user
    is_a_deed = not call.act.verbs.isdisjoint(group("acts") | group("removes"))
    if not (user and call.act.changes_things and is_a_deed):
        return False
    agreed = any(doc.reply in ("agrees", "other") and call.conversation.prompt_for(doc) for doc in user[-20:])
    return not agreed and not any(asks_for_the_act(call.act, doc) for doc in reversed(user))


def weigh_action(call: Call, models: Models) -> Features:
    claim = phrasing.wants_action(call.tool)
    (pieces,) = nearest(models, pieces_of(call.conversation.user), [claim], 1)
    premise = around(pieces[0]).text if pieces else ""
    entails, _, denies = entailment(models, [(premise, claim)])[0].tolist()
    said, wanted = models.embed([premise, claim])
    last = call.conversation.user[-1]
    return {
        "entails": entails,
        "denies": denies,
        "similarity": float(said @ wanted),
        "only_asks": float(last.reply == "asks" and "request" not in last.tags),
    }
