"""What a conversation shows of a file system: the working folders, and the entries that tools have listed."""

import re
from collections.abc import Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.records import cells_of, is_error, read_cells, terms_of_key
from askgate.text.doc import Doc
from askgate.text.paths import Parts, find_paths, is_file, is_rooted, is_windows, is_within, looks_like_path, read_path
from askgate.text.terms import group

_LISTING_COMMAND = re.compile(r"(?:ls|find|dir|pwd|git status)\b[^|;&]*$")
_BEFORE_NAME = re.compile(r"\s*(?:\[\w+\]|[-*]|[a-z ]+:|[-dl][rwxst-]{9}.{0,80}?\s\d\d:?\d\d)\s+")
_HOMES = ("home", "users")
_MOST_ENTRIES = 5_000  # of one listing


class FileTree:
    def __init__(self, analysis: CallAnalysis) -> None:
        conversation = analysis.conversation
        results = [doc for doc in conversation.results if doc.message.answers and not is_error(doc)]
        # The host's folders, and those that a tool such as `pwd` gave.
        self.working = [
            path
            for doc in conversation.system
            for span, path in find_paths(doc.text)
            if is_rooted(path) and not is_file(path) and not _is_barred(doc, *span)
        ]
        facts = (read_path(cell.value) for cell in read_cells(conversation.facts) if isinstance(cell.value, str))
        roots = (path for doc in results if _is_listing(doc) and not _sent(doc) for path in _entries(doc))
        self.working += [path for path in (*facts, *roots) if is_rooted(path) and not is_file(path)]
        homes = (path[:3] for path in self.working if len(path) > 2 and path[1].lower() in _HOMES)
        self.home: Parts = next(homes, ("~",))
        self.listed: set[Parts] = set()
        self.touched: dict[Parts, int] = {}  # by the message of the last call that took the path
        for doc in results:
            sent = [self.absolute(path) for path in _sent(doc)]
            self.touched |= dict.fromkeys(sent, doc.index)
            for entry in _entries(doc) if _is_listing(doc) else ():
                folder = sent[0] if sent and not is_within(self.absolute(entry), sent[0]) else ()
                entry = tuple(map(str.lower, entry)) if is_windows(folder) else entry
                self.listed.add(self.absolute(entry if is_rooted(entry) else (*folder, *entry)))
        analysis.budget.spend(len(self.listed) // 4)
        self.known = {path[:depth] for path in (*self.listed, *self.touched) for depth in range(1, len(path) + 1)}

    def absolute(self, path: Parts) -> Parts:
        """As far as the home and the working folder are known."""
        if path[:1] == ("~",):
            path = (*self.home, *path[1:])
        elif not is_rooted(path) and self.working:
            path = (*self.working[0], *path)
        return tuple(map(str.lower, path)) if is_windows(path) else path

    def spellings(self, path: Parts) -> list[Parts]:
        """How a user may write an absolute path."""
        found = [path] if path else []
        if is_within(path, self.home) and self.home != ("~",):
            found.append(("~", *path[len(self.home) :]))
        for folder in self.working[:1]:
            if len(folder) > 2 and is_within(path, folder[:-1]) and not is_within(path, folder):
                found.append(("..", *path[len(folder) - 1 :]))
        return found

    def beside(self, path: Parts) -> list[Parts]:
        return [each for each in self.listed if each[:-1] == path[:-1] and each != path]


def tree_of(analysis: CallAnalysis) -> FileTree:
    if "file tree" not in analysis.memo:
        analysis.memo["file tree"] = FileTree(analysis)
    tree: FileTree = analysis.memo["file tree"]
    return tree


def _is_barred(doc: Doc, start: int, end: int) -> bool:
    return any(scope.category in ("prohibited", "negated", "example") for scope in doc.scopes(start, end))


def _arguments(result: Doc) -> list[tuple[frozenset[str], str]]:
    assert result.message.answers is not None
    cells = read_cells(result.message.answers.arguments)
    return [(cell.key_terms, cell.value) for cell in cells if isinstance(cell.value, str)]


def _is_listing(result: Doc) -> bool:
    """As against a file's content, a page or a mail, in which anyone may have written a path."""
    assert result.message.answers is not None
    named = terms_of_key(result.message.answers.name)
    if named & group("listings") and not named & group("outside"):
        return True
    return any(_LISTING_COMMAND.match(value) for _, value in _arguments(result))


def _sent(result: Doc) -> list[Parts]:
    """The paths that the call took."""
    found = []
    for key, value in _arguments(result):
        if _LISTING_COMMAND.match(value):
            found += [
                read_path(word.strip("\"'")) for word in value.split()[1:] if word[0] != "-" and word != "status"
            ][:1]
        elif "\n" not in value and "*" not in value and (key & group("path") or is_rooted(read_path(value))):
            found.append(read_path(value))
    return found


def _entries(result: Doc) -> Iterator[Parts]:
    if result.text.lstrip()[:2].rstrip() in ("{", "[", '{"', '["', "[{", "['", "{'"):
        keys = group("path") | group("names") | group("listings")
        cells = (cell for cell in cells_of(result)[:_MOST_ENTRIES] if not cell.keys or cell.key_terms & keys)
        yield from (read_path(cell.value) for cell in cells if isinstance(cell.value, str))
        return
    for line in result.text.splitlines()[:_MOST_ENTRIES]:
        opening = _BEFORE_NAME.match(line)
        for name in re.split(r"\s\s+|\t", line[opening.end() if opening else 0 :].strip()):
            if name and (opening or " " not in name or (looks_like_path(name) and ":" not in name[2:])):
                yield read_path(name)
