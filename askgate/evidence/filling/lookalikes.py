"""Words that look like a field's value, and are part of something else."""

from askgate.evidence.argument import Argument
from askgate.languages import pattern
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.names import is_place, lies_in
from askgate.text.terms import group, term_list, terms, unpack_name

_DAY_OF = pattern("filling", "day_of")
_BEFORE_END = pattern("filling", "before_end")
_TOWN_REACH = 40  # characters, as is the next
_DAY_REACH = 15


def is_lookalike(argument: Argument, mention: Mention) -> bool:
    return _echoes_tool(argument, mention) or _is_another_thing(argument, mention) or _is_another_day(argument, mention)


def _echoes_tool(argument: Argument, mention: Mention) -> bool:
    """ "Check my balance" shares a stem with the option "checking", and is only the tool's own verb."""
    folded = fold(mention.text)
    return argument.type == "label" and folded != fold(str(mention.value)) and terms(folded) <= argument.tool.verbs


def _is_another_thing(argument: Argument, mention: Mention) -> bool:
    """Part of an option's label in another role: "Canada" is no Air Canada, and "medium-sized" is not full-size."""
    if argument.type != "label" or not isinstance(mention.value, str):
        return False
    said, label = term_list(fold(mention.text)), term_list(unpack_name(mention.value))
    if not said or not set(said) < set(label):
        return False
    if set(said) <= argument.tool.terms | group("place"):  # "places to see" are no Place of Worship
        return True
    doc = mention.doc
    before = doc.folded[doc.clause(mention.start, mention.end)[0] : mention.start].split()[-1:]
    is_qualified = said == label[-1:] and not terms("".join(before)) <= argument.spec.terms | argument.tool.terms
    return is_place(fold(mention.text)) or (is_qualified and "".join(before).isascii())


def is_region(mention: Mention) -> bool:
    """The "France" of "Paris, France" only says which Paris."""
    before = mention.doc.folded[max(0, mention.start - _TOWN_REACH) : mention.start]
    words = before.removesuffix(", ").split() if before.endswith(", ") and not mention.quantity else []
    return any(lies_in(" ".join(words[-n:]), fold(mention.text)) for n in (1, 2, 3) if words)


def _is_another_day(argument: Argument, mention: Mention) -> bool:
    """The "May" of "the 6th of May" is not the whole month, and nothing starts "up to Friday"."""
    if mention.quantity is None or mention.quantity.kind not in ("date", "period"):
        return False
    before = (mention.doc.folded, max(0, mention.start - _DAY_REACH), mention.start)
    is_month_of_day = mention.quantity.kind == "period" and _DAY_OF.search(*before)
    return bool(is_month_of_day or (argument.spec.role == "from" and _BEFORE_END.search(*before)))
