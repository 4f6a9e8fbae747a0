"""Words that look like a field's value, and are part of something else."""

from askgate.evidence.folding import fold
from askgate.evidence.matching.target import Target
from askgate.evidence.names import is_place, lies_in
from askgate.evidence.reading.passage import Mention
from askgate.evidence.reading.terms import term_list, terms, unpack_name

_TOWN_REACH = 40  # characters


def echoes_tool(target: Target, mention: Mention) -> bool:
    """ "Check my balance" shares a stem with the option "checking", and is only the tool's own verb."""
    folded = fold(mention.text)
    return target.shape == "label" and folded != fold(str(mention.value)) and terms(folded) <= target.act.verbs


def is_another_thing(target: Target, mention: Mention) -> bool:
    """Part of an option's label in another role: "Canada" is no Air Canada, and "medium-sized" is not full-size."""
    if target.shape != "label" or not isinstance(mention.value, str):
        return False
    said, label = term_list(fold(mention.text)), term_list(unpack_name(mention.value))
    if not said or not set(said) < set(label):
        return False
    passage = mention.passage
    before = passage.folded[passage.clause(mention.start, mention.end)[0] : mention.start].split()[-1:]
    is_qualified = said == label[-1:] and not terms("".join(before)) <= target.topic.terms | target.act.terms
    return is_place(fold(mention.text)) or (is_qualified and "".join(before).isascii())


def is_region(mention: Mention) -> bool:
    """The "France" of "Paris, France" only says which Paris."""
    before = mention.passage.folded[max(0, mention.start - _TOWN_REACH) : mention.start]
    words = before.removesuffix(", ").split() if before.endswith(", ") and not mention.quantity else []
    return any(lies_in(" ".join(words[-n:]), fold(mention.text)) for n in (1, 2, 3) if words)
