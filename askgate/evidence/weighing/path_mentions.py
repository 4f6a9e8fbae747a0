"""Where the user gives the files and folders around one path of a call."""

import re
from collections.abc import Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.file_tree import tree_of
from askgate.evidence.recognizers.dictation import find_spoken_path
from askgate.evidence.recognizers.paths import Paths, path_of
from askgate.languages import load, pattern
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.paths import (
    Parts,
    find_path,
    find_paths,
    is_file,
    is_rooted,
    is_windows,
    read_path,
)
from askgate.text.patterns import find_whole
from askgate.text.terms import STOP_WORDS, group, listed, terms

_WORD = re.compile(r"[A-Za-z][\w-]*+(?![./\\]\w)", re.ASCII)
_REACH = 40  # characters before a path, for the words that lead up to it
RECENT = 3  # messages of the user's, in which a file may be described


class PathMentions:
    def __init__(self, analysis: CallAnalysis, argument: Argument) -> None:
        self.analysis, self.argument, tool = analysis, argument, argument.tool
        self.changes = tool.changes_things or tool.removes or not tool.verbs.isdisjoint(group("makes"))
        self.tree = tree_of(analysis)
        self.path = self.tree.absolute(path_of(argument))
        self.user = analysis.conversation.user
        self.peers = [each for each in analysis.peers(argument) if isinstance(each.recognizer, Paths)]
        self.role = argument.spec.role if self.peers else None

    def _makes(self) -> bool:
        return self.role != "from" and not self.argument.tool.name_terms.isdisjoint(group("makes"))

    def _is_grounded(self, folder: Parts, name: Mention, *, must_be_said: bool = False) -> bool:
        """The folder is the one that the user gave for this name or, if they gave none, goes without saying."""
        tree = self.tree
        said = self._folder(folder)
        places = [*self._other_folders(name), *([said] if said and said.doc.index >= name.doc.index else ())]
        later = [each for each in places if each.doc.index > name.doc.index or each.doc.corrects(name.end, each.start)]
        after = [
            each for each in places if name.position < each.position and name.doc.sentence(*name.span)[1] > each.start
        ]
        before = [each for each in places if each.position < name.position]
        place = (
            max(later, key=_position, default=None)
            or min(after, key=_position, default=None)
            or max(before or places, key=_position, default=None)
        )
        if place is not None:
            return place is said
        if must_be_said and not said:
            return False
        if self.path in tree.listed:
            return said is not None or sum(each[-1] == self.path[-1] for each in tree.listed if each) == 1
        files = (
            path for doc in self.user[-RECENT:] for _, path in find_paths(doc.text) if is_file(path) and len(path) > 1
        )
        near = [
            tree.absolute(path)[:-1] for path in (*files, *(path_of(each) for each in self.peers if self.role == "to"))
        ]
        if said or (folder in near and (name.loose or self.role == "to" or self._makes())):
            return True
        if any(is_landmark(Mention(name.doc, *span)) and len(path) > 1 for span, path in find_paths(name.doc.text)):
            return False
        is_elsewhere = any(each[-1:] == self.path[-1:] for each in tree.listed) and not self._makes()
        return self.path in tree.touched or (not is_elsewhere and (not folder or folder in tree.working))

    def _folder(self, folder: Parts) -> Mention | None:
        """Where the user gives a folder: in full, or its last names under one that is known."""
        tree = self.tree
        for spelling in tree.spellings(folder):
            if said := self._said(spelling):
                return said if said.assertion != "negated" else None
        for depth in range(len(folder) - 1, 0 if is_rooted(folder) else -1, -1):
            said = self._said(folder[depth:]) if depth < len(folder) - 1 else self._folder_words(folder[-1])
            parent = folder[:depth]
            if said and said.assertion != "negated":
                is_known = folder in tree.known or parent in (*tree.working, tree.home, ())
                return said if is_known or self._folder(parent) else None
        return None

    def _folder_words(self, name: str) -> Mention | None:
        """As "my downloads". Case is the agent's to know, unless a listing shows another."""
        if not name.strip("/~") or name.startswith(".") or fold(name) in STOP_WORDS:
            return None
        spelled = {part for path in self.tree.known for part in path if fold(part) == fold(name)}
        if spelled and spelled != {name}:
            return None
        words = [
            fold(name),
            *(file["folders"][fold(name)] for file in load("paths").values() if fold(name) in file.get("folders", ())),
        ]
        for doc in reversed(self.user):
            spans = [
                span
                for word in words
                for span in find_whole(doc.folded, word, code=True)
                if doc.text[span[0] - 1 : span[0]] not in ("/", "\\", ".")
            ]
            if found := self._last_fitting(doc, spans):
                return found
        return None

    def _said(self, path: Parts) -> Mention | None:
        for doc in reversed(self.user):
            spans = find_path(doc.text, path, any_case=is_windows(self.path)) or find_spoken_path(doc, path)
            if found := self._last_fitting(doc, spans):
                return found
        return None

    def _last_fitting(self, doc: Doc, spans: list[tuple[int, int]]) -> Mention | None:
        mentions = (Mention(doc, *span, self.argument.raw) for span in spans[::-1])
        found = next((each for each in mentions if self._fits_role(each) and not precedes(each, "spoken_mark")), None)
        if found:
            assertion_of(self.argument, found)
        return found

    def _fits_role(self, mention: Mention) -> bool:
        return self.role is None or self.analysis.surroundings(mention).role in (None, self.role)

    def _is_used(self, written: Parts, paths: list[Parts]) -> bool:
        wanted = "/".join(self.tree.absolute(written) if is_rooted(written) else written).lower()
        return any(f"/{wanted}/" in f"/{'/'.join(path).lower()}/" for path in paths)

    def _peer_paths(self) -> list[Parts]:
        return [self.tree.absolute(path_of(each)) for each in self.peers]

    def _other_files(self, doc: Doc) -> list[Mention]:
        """Those that the user spelled out and the call does not use."""
        used = self._peer_paths()
        found = (
            Mention(doc, *span)
            for span, path in find_paths(doc.text)
            if is_file(path) and path[-1][0] not in ".*" and not self._is_used(path, used)
        )
        return [each for each in found if not is_landmark(each)]

    def _other_folders(self, name: Mention) -> Iterator[Mention]:
        """The folders that the user gave with the name or since, where this path is not."""
        used = [self.path, *self._peer_paths()]
        is_a_place_itself = not is_file(self.path) and is_container(name)
        names = {fold(part) for path in self.tree.known for part in path[1:]}
        for doc in (name.doc, *self.analysis.conversation.replies_to(name.doc)):
            paths = [(span, path) for span, path in find_paths(doc.text) if not is_file(path)]
            found = [
                Mention(doc, *span) for span, path in paths if is_rooted(path) or is_container(Mention(doc, *span))
            ]
            for word in _WORD.finditer(doc.text):
                each, folded = Mention(doc, *word.span()), word[0].lower()
                if (
                    folded in STOP_WORDS
                    or doc.text[word.start() - 1 : word.start()] in ("/", "\\", ".")
                    or terms(folded) & (group("workplaces") | group("path"))
                ):
                    continue
                is_a_folder = precedes(each, "within_after") or folded in names or folded in listed("usual_folders")
                # In "put the PDFs in Papers", that is where they go.
                is_a_goal = self.role == "from" and name.loose and self.analysis.surroundings(each).role != "from"
                if is_a_folder and not (is_a_goal or is_a_place_itself) and follows(each, "within"):
                    found.append(each)
            for each in found:
                has_role = self.role is not None and self.analysis.surroundings(each).role == self.role
                is_free = not self._is_used(read_path(each.text), used[:1] if has_role else used)
                if (
                    is_free
                    and not each.overlaps(name)
                    and self._fits_role(each)
                    and assertion_of(self.argument, each) == "affirmed"
                ):
                    yield each


def _position(mention: Mention) -> tuple[int, int]:
    return mention.position


def follows(mention: Mention, words: str) -> bool:
    start = max(0, mention.start - _REACH)
    return pattern("paths", words, within="%s[\"'`]?$").search(mention.doc.folded, start, mention.start) is not None


def precedes(mention: Mention, words: str) -> bool:
    return pattern("paths", words, within="/?[\"'`]?%s").match(mention.doc.folded, mention.end) is not None


def is_to_go(mention: Mention) -> bool:
    categories = {scope.category for scope in mention.doc.scopes(*mention.span)}
    return "removed" in categories and categories.isdisjoint(("prohibited", "negated"))


def is_landmark(mention: Mention) -> bool:
    return follows(mention, "landmark") or precedes(mention, "landmark_after")


def is_container(mention: Mention) -> bool:
    return follows(mention, "within") or (not mention.doc.text.isascii() and precedes(mention, "within_after"))
