"""Whether the text of a reply can be a slot's value, or is only words for the agent."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from askgate.evidence.recognizers import read_argument
from askgate.evidence.specs import read_tool_spec
from askgate.inputs.fields import Field
from askgate.inputs.messages import Message, without_note
from askgate.inputs.tools import Tool
from askgate.languages import pattern
from askgate.text.dialogue import says_no
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.patterns import find_codes, find_whole
from askgate.text.terms import count_words, group, is_unspaced, listed, spaced_words, terms

TextType = Literal["identifier", "name", "composed"]  # paths and addresses are identifiers

_QUOTED = re.compile(r""""([^"]+)"|'([^']+)'|`([^`]+)`|“([^”]+)”|‘([^’]+)’|「([^」]+)」""")
_INTRODUCTION = pattern("language", "introduces")
_LEAD_IN = frozenset({"no", "corrects", "replaces"})
_NEGATION = frozenset({"no", "excludes", "prohibits", "lacks", "withdraws"})
_GAP = re.compile(r"[,，。!！:：] *|\. +(?![ \d])| +")  # "No. 5" and "no-reply" have none
_PAUSE = " ,，.。!！:：;；-—"
_LONGEST_UNSPACED_NAME = 4  # characters, beyond which a function word makes it a sentence


def text_type(field: Field, tool: Tool) -> TextType:
    """By the schema, and by the value that the call has."""
    spec = read_tool_spec(tool.name, tool.description, tool.irreversible)
    expected = read_argument(field, spec, None).type
    if expected == "prose":
        return "composed"
    has_code = isinstance(field.value, str) and read_argument(field, spec, field.value).type == "code"
    return "identifier" if expected == "code" or has_code else "name"


def without_lead_in(reply: Doc) -> Doc:
    """What follows "no," or "sorry, I meant"."""
    start = reached = 0
    for cue in reply.cues:
        gap = _GAP.match(reply.text, cue.end)
        if cue.start != reached or cue.tags.isdisjoint(_LEAD_IN) or gap is None:
            break
        reached = gap.end()
        # With no pause after it, the word is a part of what follows: "no sugar", "wrong one".
        if gap[0].strip() or "replaces" in cue.tags:
            start = reached
    return reply.with_text(reply.text[start:]) if 0 < start < len(reply.text) else reply


def as_a_value(reply: Doc) -> set[str]:
    """The spellings, folded, in which an agent might pass the reply itself as a value."""
    return {reply.folded.strip(_PAUSE), without_lead_in(reply).folded.strip(_PAUSE)}


def value_in(reply: Doc, wanted: TextType, evidence: Callable[[], Iterable[Message]]) -> str | None:
    """The text that `reply` gives as a value, or None. `evidence` is called only for text that looks like words."""
    if quoted := _quoted(reply):
        return quoted
    if wanted == "composed":
        return reply.text
    rest = _without_courtesies(without_lead_in(reply))
    text = rest.text
    if _asks_for_staff(rest):
        return None
    if wanted == "identifier" and re.search(r"\w[.!。]$", text):
        rest = rest.with_text(text := text[:-1])
    if quoted := _quoted(rest):
        return quoted
    if _is_token(rest) or (wanted == "name" and not _is_sentence(rest)):
        return text
    return text if _is_grounded(rest, evidence()) else None


def option_named(reply: Doc, options: Iterable[tuple[Any, str]]) -> list[Any]:
    """Of `options`, as values with their labels: those whose label is the reply, or else holds all its words."""
    labelled = [(value, fold(label)) for value, label in options]
    rest = without_lead_in(reply)
    spellings = {reply.folded, rest.folded.strip(_PAUSE), fold(_quoted(rest) or rest.text)}
    if exact := [value for value, label in labelled if label in spellings]:
        return exact
    words = terms(rest.folded) - group("fillers") - group("handles")
    if not words or rest.act != "other" or not rest.tags.isdisjoint(_NEGATION) or rest.is_bare:
        return []
    # A part of an identifier or a date is another one, so only names are matched in part.
    names = ((value, label) for value, label in labelled if label != fold(str(value)))
    return [value for value, label in names if words <= terms(label) and not all(map(str.isdigit, words))]


def option_at(reply: Doc, options: Sequence[Any]) -> list[Any]:
    """The option whose place the reply gives, unless a number could be a value itself."""
    are_words = len(options) > 1 and all(isinstance(each, str) and not each[:1].isdigit() for each in options)
    return [each for place, each in enumerate(options, 1) if are_words and reply.folded.strip(_PAUSE) == str(place)]


def counts_nothing(reply: Doc) -> bool:
    """Whether its only number is the "one" of "the other one"."""
    numbers = [terms(reply.folded[each.start : each.end]) for each in reply.quantities]
    return " " in reply.text and bool(numbers) and all(each and each <= group("fillers") for each in numbers)


def _without_courtesies(reply: Doc) -> Doc:
    """The "9 Elm Road" of "It's 9 Elm Road, thanks"."""
    start, end = 0, len(reply.text)
    for cue in reversed(reply.cues):
        is_courtesy = "thanks" in cue.tags or reply.folded[cue.start : cue.end] in listed("courtesies")
        if is_courtesy and not reply.text[cue.end : end].strip(_PAUSE) and reply.text[: cue.start].strip(_PAUSE):
            end = len(reply.text[: cue.start].rstrip(_PAUSE))
    if opening := _INTRODUCTION.match(reply.folded):
        start = opening.end()
    return reply.with_text(reply.text[start:end]) if start < end and end - start < len(reply.text) else reply


def _asks_for_staff(reply: Doc) -> bool:
    wanted = group("staff") | group("someone")
    return not wanted.isdisjoint(reply.terms) and reply.terms <= wanted | group("hands_over")


def _quoted(reply: Doc) -> str | None:
    found = _QUOTED.fullmatch(reply.text)
    return found[found.lastindex or 0] if found else None


def _is_token(reply: Doc) -> bool:
    """One that is no reply word, or a number that is written in groups, as an IBAN is."""
    first, *others = reply.text.split() or [""]
    if others:
        parts = (first, *others)
        return (
            any(map(str.isdigit, reply.text))
            and all(not any(map(str.islower, each)) and each.isascii() for each in parts)
            and reply.tags.isdisjoint(_NEGATION)
        )
    if is_unspaced(first):
        return "/" in first or bool(re.fullmatch(r"\w+\.[a-z0-9]+", reply.folded))
    is_country = first.isupper() and len(first) <= 2  # "NO" is Norway
    is_word = first.strip(_PAUSE + "?").replace("'", "").isalpha() and not find_codes(reply.folded)
    return is_country or (not reply.is_bare if is_word else first.strip("?!-—") != "" and first != "...")


def _is_sentence(reply: Doc) -> bool:
    """Whether it answers or negates, or has function words and is not capitalised as a title is."""
    if any("or" in cue.tags and not reply.text[cue.start].isupper() for cue in reply.cues):
        return True
    words = [word for word in reply.text.split() if count_words(fold(word)) and word[0].isalpha()]
    if is_unspaced(reply.text):
        has_grammar = len(reply.text) > _LONGEST_UNSPACED_NAME and count_words(reply.folded) * 2 < len(reply.text)
    elif len(words) > 1 and not any(word[0].islower() for word in words) and not reply.text.isupper():
        return says_no(reply) and reply.text[2:3] != "."
    else:
        has_grammar = count_words(reply.folded) < len(spaced_words(reply.folded)) and not reply.text[0].isdigit()
    is_answer = reply.act != "other" or not reply.tags.isdisjoint(_NEGATION)
    return (has_grammar or is_answer or reply.is_bare) and not re.fullmatch(r"\w+\. ?\d+", reply.text)


def _is_grounded(reply: Doc, evidence: Iterable[Message]) -> bool:
    """Whether it is a whole field or line of a result, or a name that stands inside an earlier message."""
    whole = re.compile(rf"""(?:^|["'`/,|\t]|: |- |  ){re.escape(reply.text)}(?:$|["'`/,|\t]|  )""", re.MULTILINE)
    is_name = not _is_sentence(reply)
    for message in map(without_note, evidence):
        if message.role in ("assistant", "summary") or message.failed or reply.text not in message.text:
            continue
        if message.role == "tool" and whole.search(message.text):
            return True
        is_the_reply = message.role == "user" and reply.folded in as_a_value(reply.with_text(message.text))
        if is_name and not is_the_reply and find_whole(fold(message.text), reply.folded):
            return True
    return False
