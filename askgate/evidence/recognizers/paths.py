"""Paths of files and folders: exact text that keeps its case, in any style of slash."""

import unicodedata
from collections.abc import Hashable
from typing import Any

from askgate.evidence.argument import Argument
from askgate.evidence.recognizers.codes import Codes
from askgate.evidence.recognizers.dictation import find_spoken
from askgate.text.doc import Doc, Mention
from askgate.text.paths import Parts, find_path, is_file, is_rooted, looks_like_path, read_path
from askgate.text.terms import group

_LONGEST_PATH = 1_000  # characters
_DEEPEST_PATH = 40  # slashes


class Paths(Codes):
    """Of the type "code", since a path is chosen, corrected and looked up as any identifier is."""

    def read(self, argument: Argument) -> str | None:
        text, spec = argument.text, argument.spec
        if len(text) > _LONGEST_PATH or "\n" in text or "://" in text or not isinstance(argument.raw, str):
            return None
        is_named_so = spec.head in group("path") or spec.head in group("path_forms")
        if "path" in spec.named and spec.head in group("names"):
            is_named_so = True
        if is_named_so:
            is_path = looks_like_path(text) or (spec.head == "path" and " " not in text)
        else:
            is_about_files = "path" in spec.sorts or not argument.tool.terms.isdisjoint(group("path"))
            is_path = is_about_files and spec.named <= {"place"} and looks_like_path(text) and "@" not in text
            is_path = is_path and (is_rooted(read_path(text)) or (spec.role is not None and " " not in text))
        return text if is_path and text.count("/") + text.count("\\") <= _DEEPEST_PATH else None

    def is_exact(self, argument: Argument) -> bool:
        return True

    def shape(self, argument: Argument) -> Hashable:
        return "path", is_file(path_of(argument))

    def is_written_as(self, argument: Argument, cell: Any) -> bool:
        return read_path(unicodedata.normalize("NFC", str(cell))) == path_of(argument)

    def find(self, argument: Argument, doc: Doc) -> list[Mention]:
        path = path_of(argument)
        spans = find_path(doc.text, path)
        if not spans and argument.text == argument.raw and len(path) > is_rooted(path):
            spans = [span for span in find_spoken(argument, doc) if " " in doc.text[slice(*span)]]
        return [Mention(doc, *span, argument.raw) for span in spans]

    def candidates(self, argument: Argument, doc: Doc) -> list[Mention]:
        """Files compete with files, and folders with folders."""
        wanted = is_file(path_of(argument))
        found = (Mention(doc, *span, doc.text[slice(*span)]) for span, outline in doc.codes if outline == "path")
        return [each for each in found if is_file(read_path(each.text)) == wanted]


def path_of(argument: Argument) -> Parts:
    return read_path(unicodedata.normalize("NFC", argument.raw))
