"""Which results may hold a value, and which only give back what the agent sent."""

from collections.abc import Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.records import read_cells
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.patterns import find_whole


def is_echo(analysis: CallAnalysis, argument: Argument, result: Doc) -> bool:
    """Whether the agent put the value into the call that this result answers."""
    if "sent" not in result.memo:
        answered, earlier = result.message.answers, analysis.conversation.messages[: result.index]
        calls = [answered] if answered else [made for message in earlier for made in message.calls]
        analysis.budget.spend(len(calls))
        result.memo["sent"] = [cell.value for cell in read_cells([made.arguments for made in calls])]
    analysis.budget.spend(len(result.memo["sent"]) // 4)
    return any(
        argument.recognizer.key(argument, sent) == argument.value
        or (isinstance(sent, str) and argument.is_exact and find_whole(fold(sent), argument.text, code=True))
        for sent in result.memo["sent"]
    )


def results_that_may_hold(analysis: CallAnalysis, argument: Argument) -> Iterator[Doc]:
    if argument.type == "number":
        needle = str(abs(int(argument.value)))[-3:] if argument.value.is_finite() else ""
    elif argument.family != "text" or argument.recognizer.respells:
        needle = ""
    else:
        # JSON may have escaped anything but plain letters and digits.
        needle = argument.value if argument.text.isascii() and not set(argument.text) & set('"\\/\n<>&') else ""
    for doc in analysis.conversation.results:
        index = doc.memo.get(("by value", argument.recognizer, argument.zone))
        analysis.budget.spend(1 + len(doc.text) // 16_000)
        if (index and argument.value in index) or needle in doc.folded:
            yield doc
