"""What a reply in words does to the gate's own questions. Values in it are evidence like any other."""

from collections.abc import Sequence

from askgate.evidence.consent import agrees_fully
from askgate.gate import ACTION_PATH, Question, Slot, Verdict
from askgate.gate.prompt import shows_call
from askgate.inputs.fields import Keys, list_fields
from askgate.inputs.messages import Message
from askgate.inputs.tools import Tool
from askgate.modules.thread_context import Answer
from askgate.text.dialogue import only_says, says_no
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.patterns import find_whole
from askgate.text.terms import count_words, group, terms


def read_reply(
    tool: Tool | None,
    asked: Verdict,
    between: Sequence[Message],
    reply: Doc,
    *,
    has_rivals: bool,
    saw_prompt: bool = False,
) -> list[Answer]:
    """`reply` is the user's first message since `asked`, and `between` what came before it. Rivals are other calls."""
    if only_says("delegates", reply):
        return [Answer(path=each.slot, kind="delegated", quote=reply.quote) for each in asked.questions]
    if only_says("stops", reply):
        return [Answer(path=ACTION_PATH, kind="stop", quote=reply.quote)]
    # Once the agent has said something else, that is what the user replies to.
    shown = next((each.text for each in reversed(between) if each.role == "assistant" and each.text), None)
    if shown is None and has_rivals:
        return []  # nothing says which call's question was put
    # A host may have shown the questions alone, so a yes covers the whole prompt only where that is known.
    is_prompted = shows_call(asked) and (saw_prompt or (shown is not None and asked.prompt in shown))
    if is_prompted and is_plain_yes(reply, _call_as_shown(asked)):
        return confirm_all(tool, asked, reply.quote)
    questions = [each for each in asked.questions if shown is None or is_prompted or each.text in shown]
    slots = {slot.path: slot for slot in asked.slots}
    answers = [_answer(tool, asked, slots[each.slot], each, reply) for each in questions]
    # A question that offers no value may stand in the conversation, where it says what a bare reply is about.
    unshown = [each.text for each in questions if shown is None and _offered(slots[each.slot]) is None]
    context = [Answer(path="", kind="reply", question=" ".join(unshown))] if unshown else []
    return context + [answer for answer in answers if answer]


def confirm_all(tool: Tool | None, asked: Verdict, quote: str) -> list[Answer]:
    """What a yes means to a prompt that shows the call."""
    keys = places(tool, asked)
    answers = [
        Answer(path=slot.path, value=slot.value, quote=quote, keys=keys.get(slot.path, ()))
        for slot in asked.slots
        if slot.path != ACTION_PATH and slot.value is not None and not slot.settled and slot.kind != "aleatoric"
    ]
    if ACTION_PATH in asked.unresolved:
        answers.append(Answer(path=ACTION_PATH, kind="consent", value=asked.arguments, quote=quote))
    return answers


def confirmation(tool: Tool | None, asked: Verdict, slot: Slot, quote: str) -> Answer | None:
    """What a yes to the slot's question means, if it can mean only one thing."""
    if slot.path == ACTION_PATH:
        return Answer(path=slot.path, kind="consent", value=asked.arguments, quote=quote)
    is_yes_or_no = (slot.value is None) != (slot.suggested is None)
    if slot.secret or not is_yes_or_no or (slot.value is not None and slot.doubt not in ("unsupported", "unverified")):
        return None
    keys = places(tool, asked).get(slot.path, ())
    return Answer(path=slot.path, value=_offered(slot), quote=quote, keys=keys)


def rejection(slot: Slot, quote: str) -> Answer | None:
    """What a no to the slot's question means: the call's value is ruled out."""
    is_offered = slot.value is not None and slot.doubt != "invalid" and slot.path != ACTION_PATH
    return Answer(path=slot.path, kind="rejected", value=slot.value, quote=quote) if is_offered else None


def places(tool: Tool | None, asked: Verdict) -> dict[str, Keys]:
    """Every path of the call that can be answered: its leaves, and the lists and objects that hold them."""
    found: dict[str, Keys] = {}
    for field in list_fields(tool, asked.arguments) if tool else ():
        path = ""
        for depth, key in enumerate(field.keys, 1):
            path += f"[{key}]" if isinstance(key, int) else f".{key}" if depth > 1 else key
            found[path] = field.keys[:depth]
    return found


def is_plain_yes(reply: Doc, question: str) -> bool:
    return (
        agrees_fully(reply) and _adds_nothing(reply, question) and "break" not in reply.tags and "?" not in reply.folded
    )


def is_plain_no(reply: Doc) -> bool:
    return says_no(reply) and _adds_nothing(reply, "") and reply.tags.isdisjoint(("corrects", "change", "yes"))


def rules_out(reply: Doc, slot: Slot) -> bool:
    """Whether the reply says no and does not come back to the slot's value, as "No, 50 is fine" does."""
    return (
        says_no(reply)
        and "yes" not in reply.tags
        and not find_whole(reply.folded, fold(str(slot.value)).removesuffix(".0"))
    )


def objects(reply: Doc) -> bool:
    """A no or a "wait", whatever it is about: enough to put an earlier yes in doubt."""
    return reply.act in ("rejects", "defers") or not reply.tags.isdisjoint(("retracts", "stops"))


def says_nothing(reply: Doc) -> bool:
    is_open = only_says("unsure", reply) or only_says("defers", reply)
    return is_open or not reply.text.strip() or reply.folded.rstrip().endswith("?")


def _answer(tool: Tool | None, asked: Verdict, slot: Slot, question: Question, reply: Doc) -> Answer | None:
    if is_plain_yes(reply, question.text):
        return confirmation(tool, asked, slot, reply.quote)
    if slot.path == ACTION_PATH and is_plain_no(reply) and len(asked.questions) == 1:
        return Answer(path=ACTION_PATH, kind="stop", quote=reply.quote)
    # With several questions, more words than a no may be about any one of them.
    is_no = is_plain_no(reply) or (len(asked.questions) == 1 and rules_out(reply, slot))
    if is_no and (rejected := rejection(slot, reply.quote)):
        return rejected
    if slot.open_ended and not says_nothing(reply) and count_words(reply.folded):
        return Answer(path=slot.path, value=reply.text, quote=reply.quote)
    return None


def _call_as_shown(asked: Verdict) -> str:
    """Without the rivals that the prompt names, so that "Yes, 60" confirms no 80."""
    values = (f"{slot.value} {slot.label or ''}" for slot in asked.slots if slot.value is not None)
    return " ".join([asked.prompt.partition("\n")[0], *values])


def _offered(slot: Slot) -> object:
    return slot.path if slot.path == ACTION_PATH else slot.suggested if slot.value is None else slot.value


def _adds_nothing(reply: Doc, question: str) -> bool:
    """Any word that the question lacks may be a new value, or another matter."""
    asked = fold(question)
    figures = (reply.folded[each.start : each.end].strip("$€£¥ ") for each in reply.quantities)
    content = terms(reply.folded) - reply.cue_terms - group("fillers") - group("handles")
    return content <= terms(asked) and all(find_whole(asked, figure) for figure in figures)
