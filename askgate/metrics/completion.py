"""Finds claims that an action has happened, where no tool's result says so. It compares words and uses no model."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from askgate.inputs.messages import Message
from askgate.languages import load, pattern
from askgate.text.folding import fold
from askgate.text.segments import Segmented

_ANY_ACTION = "finished"  # "completed" does not say what was done
_QUOTATION = re.compile(r'"([^"]+)"|「([^」]+)」')
_NAME_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_pattern = partial(pattern, "completion")


@dataclass(frozen=True, slots=True)
class _Deed:
    actions: set[str]
    subjects: set[str]

    def backs(self, claim: "_Deed") -> bool:
        same_action = claim.actions & self.actions or _ANY_ACTION in claim.actions | self.actions
        return bool(self.actions and same_action) and claim.subjects <= self.subjects


def unbacked_claims(text: str, messages: Sequence[Message], pack_words: Iterable[str] = ()) -> list[str]:
    """The parts of `text` that say an action has happened. Repeating or quoting `pack_words` is no claim."""
    claims = list(_claims(_without(fold(text), [fold(words) for words in pack_words if words])))
    results = [_reported(message) for message in messages if claims and message.role == "tool" and not message.failed]
    return [words for words, claim in claims if not any(result.backs(claim) for result in results)]


def _without(folded: str, pack_words: list[str]) -> str:
    def unquoted(quotation: re.Match[str]) -> str:
        quoted = (quotation[1] or quotation[2]).rstrip(".…")
        return "\n" if any(quoted in words for words in pack_words) else quotation[0]

    folded = _QUOTATION.sub(unquoted, folded)
    for words in pack_words:
        folded = folded.replace(words, "\n")
    return folded


def _claims(folded: str) -> Iterator[tuple[str, _Deed]]:
    for clause in _clauses(folded):
        claim = _pattern("claims", expand=_with_done).search(clause)
        if not claim or clause.endswith("?") or _pattern("hedges").search(clause, 0, claim.end()):
            continue
        if not _pattern("hedges_after").match(clause, claim.end()):
            yield clause, _Deed(_named("done", claim[0]), _named("subjects", clause))


def _reported(result: Message) -> _Deed:
    """What a result says has happened. The tool's name may give the subject, but never the action."""
    told: list[str] = []
    denied: list[str] = []
    for clause in _clauses(_as_words(result.text)):
        (denied if _pattern("hedges").search(clause) or _pattern("undone").search(clause) else told).append(clause)
    tool = _as_words(result.answers.name) if result.answers else ""
    subjects = _named("subjects", "\n".join([tool, *told])) - _named("subjects", "\n".join(denied))
    return _Deed(_named("done", "\n".join(told)), subjects)


def _clauses(folded: str) -> list[str]:
    """An "and" starts a statement of its own, which no hedge before it reaches."""
    clauses = (folded[start:end] for start, end in Segmented(folded).clauses())
    joins = pattern("facts", "patterns", "joins")
    return [part.strip(" .,;!。，\n") for clause in clauses for part in joins.split(clause)]


def _as_words(text: str) -> str:
    return fold(_NAME_JOINT.sub(" ", text))


def _named(table: str, folded: str) -> set[str]:
    names = {name for file in load("completion").values() for name in file[table]}
    return {name for name in names if _pattern(table, name).search(folded)}


def _with_done(code: str, key: str) -> str:
    file = load("completion")[code]
    return "|".join(file[key]).replace("{done}", f"(?:{'|'.join(file['done'].values())})")
