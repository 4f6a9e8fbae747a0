"""A call that does again what another has done, though it spells a name or words a message differently."""

import re
from dataclasses import dataclass, replace
from typing import Any

from askgate.evidence.argument import Argument
from askgate.evidence.recognizers import read_argument
from askgate.evidence.recognizers.paths import Paths
from askgate.evidence.specs import ToolSpec, spec_of
from askgate.inputs.fields import Keys
from askgate.modules.call_identity import CallIdentity, essence
from askgate.text.doc import Doc
from askgate.text.folding import fold
from askgate.text.terms import group, terms

_AROUND_A_NAME = " \t\n@#!?,，;:'\"`()[]<>«»「」《》。、"
_WITHIN_A_NAME = re.compile(r"[^\w+#]|_")
_FIGURE = re.compile(r"\d+")
_BREAK = re.compile(r"[,，;:.!?。\n]")


@dataclass(frozen=True, slots=True)
class RecentRun:
    call: CallIdentity
    request: Doc | None  # the user's words, if it ran under the request that still stands

    def is_nearly(self, later: CallIdentity) -> bool:
        """For a later call of the same tool. False for the very same call, which `CallIdentity` knows."""
        tool, earlier = later.tool, self.call
        if tool is None or tool.is_namesake_of(earlier.tool) or earlier.is_same(later):
            return False
        spec = spec_of(tool)
        first, second = (
            {each.keys: read_argument(each, spec, each.value) for each in call.fields} for call in (earlier, later)
        )
        arguments = [*first.values(), *second.values()]
        composed = {each.field.column_name for each in arguments if each.type == "prose"}
        shortened = {keys for keys in first.keys() & second.keys() if self._is_one_name(first[keys], second[keys])}

        def besides(call: dict[Keys, Argument], names: set[str]) -> list[tuple[str, Any]]:
            kept = (each for keys, each in call.items() if keys not in shortened)
            return essence([replace(each.field, value=_spelling(each)) for each in kept], names)

        if besides(first, composed) == besides(second, composed):
            return True
        if self.request is None:
            return False
        texts = []
        for call in (first, second):
            worded = [keys for keys, each in call.items() if each.field.column_name in composed]
            texts.append("\n".join(fold(str(call.pop(keys).raw)) for keys in worded))
        return besides(first, set()) == besides(second, set()) and _is_reworded(spec, arguments, texts, self.request)

    def _is_one_name(self, first: Argument, second: Argument) -> bool:
        """As "Mia" and "Mia Chen" are, unless the user named both."""
        if self.request is None or not first.type == second.type == "name":
            return False
        short, long = sorted((each.text.strip(_AROUND_A_NAME) for each in (first, second)), key=len)
        said = self.request.folded
        return set(short.split()) < set(long.split()) and short in said and not 0 < said.count(long) < said.count(short)


def _is_path(argument: Argument) -> bool:
    return isinstance(argument.recognizer, Paths)


def _spelling(argument: Argument) -> Any:
    """Punctuation counts inside an address or identifier, and anywhere in a path or program."""
    if not isinstance(argument.raw, str) or argument.type not in ("name", "code", "label") or _is_path(argument):
        return argument.raw
    bare = fold(argument.raw).lstrip(_AROUND_A_NAME).rstrip(_AROUND_A_NAME.replace("#", "."))
    is_words = argument.type == "name" and not _FIGURE.search(bare)
    return (_WITHIN_A_NAME.sub("", bare) if is_words else bare) or argument.raw


def _is_reworded(tool: ToolSpec, arguments: list[Argument], texts: list[str], request: Doc) -> bool:
    """Whether two texts serve one wish of the user's. Several notes or tasks are usual; two messages seldom are."""
    if tool.name_terms & (group("edits") | group("revises")):
        return False
    others = terms(" ".join(fold(str(each.raw)) for each in arguments if each.type != "prose")) | tool.name_terms
    first, second = (terms(text) - others for text in texts)
    own_first, own_second = (first - second) & request.terms, (second - first) & request.terms
    reaches_someone = bool((tool.name_terms | tool.verbs) & group("messaging"))
    if reaches_someone or any(each.spec.dimension == "money" for each in arguments):
        is_own_matter = min(len(own_first), len(own_second)) >= max(1, len(first & second & request.terms))
        return not (is_own_matter and _stand_apart(own_first, own_second, request))
    if not tool.creates or any(map(_is_path, arguments)) or (own_first and own_second):
        return False
    has_same_figures = set(_FIGURE.findall(texts[0])) == set(_FIGURE.findall(texts[1]))
    return has_same_figures and (first <= second or second <= first or bool(first & second & request.terms))


def _stand_apart(first: set[str], second: set[str], request: Doc) -> bool:
    """Whether the user said all of one set of terms, and after a break all of the other."""
    spans = sorted(
        [request.term_spans[term][-1] for term in each if term in request.term_spans] for each in (first, second)
    )
    if not all(spans):
        return False
    start, end = max(spans[0])[1], min(spans[1])[0]
    return start < end and (request.has_tag("and", start, end) or bool(_BREAK.search(request.folded, start, end)))
