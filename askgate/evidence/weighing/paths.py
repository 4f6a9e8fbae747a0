"""A path from its parts: a grounded folder, joined to a name that was said, listed, kept in a move, or is new."""

import re
from collections.abc import Callable, Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.features import Support, add_revision
from askgate.evidence.file_names import describing, is_excepted, stem_terms, words_for
from askgate.evidence.file_tree import tree_of
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.exact import has_hidden
from askgate.evidence.recognizers.paths import Paths, path_of
from askgate.evidence.tracking.requests import current_request
from askgate.languages import load, pattern
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.paths import (
    Parts,
    extension,
    find_path,
    find_paths,
    is_file,
    is_rooted,
    is_windows,
    is_within,
    read_path,
)
from askgate.text.patterns import find_whole
from askgate.text.terms import STOP_WORDS, group, listed, terms

_GLOB = re.compile(r"[*?]|\$\{?[A-Za-z(]")
_WORD = re.compile(r"[A-Za-z][\w-]*+(?![./\\]\w)", re.ASCII)
_REACH = 40  # characters before a path, for the words that lead up to it
_RECENT = 3  # messages of the user's, in which a file may be described


def weigh_path(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof | None:
    if not isinstance(argument.recognizer, Paths) or argument.field.hints.sources is not None:
        return None
    whole, builder = weigh(argument), _Builder(analysis, argument)
    if isinstance(whole, Support) and whole.features.keys() - {"in_record", "one_of_several"}:
        if builder.changes and builder.is_only_a_place(whole):
            whole.against("other_slot", 1, None, whole.quote)
        elif builder.changes and whole.source == "tool" and "accepted" not in whole.features and builder.is_spared():
            whole.against("ruled_out", 1, None, builder.user[-1].quote)
        elif not builder.changes and whole.mention and _is_to_go(whole.mention):
            return Support({"own_work": 1})  # what is to be removed may be looked at first
        return whole
    if has_hidden(argument.raw) or ".." in builder.path:
        return whole
    return builder.build() or builder.accepted(weigh) or whole


class _Builder:
    def __init__(self, analysis: CallAnalysis, argument: Argument) -> None:
        self.analysis, self.argument, tool = analysis, argument, argument.tool
        self.changes = tool.changes_things or tool.removes or not tool.verbs.isdisjoint(group("makes"))
        self.tree = tree_of(analysis)
        self.path = self.tree.absolute(path_of(argument))
        self.user = analysis.conversation.user
        self.peers = [each for each in analysis.peers(argument) if isinstance(each.recognizer, Paths)]
        self.role = argument.spec.role if self.peers else None

    def is_only_a_place(self, whole: Support) -> bool:
        """Whether the path says where the thing is, and is not the thing: "next to a.txt", "the logs in /var"."""
        argument, mention = self.argument, whole.mention if whole.source == "user" else None
        if mention and mention.doc.role == "user" and _is_landmark(mention):
            return self.role != "from" and (argument.tool.removes or self._makes())
        is_target = self.role == "from" or (
            argument.tool.removes
            and not any(each.raw is not None and each.type != "flag" for each in self.analysis.peers(argument))
        )
        if not is_target or is_file(self.path):
            return False
        if whole.source in ("system", "fact"):
            return (
                bool(self.user)
                and self.path[-1:] != ()
                and not self._folder_words(self.path[-1])
                and self.user[-1].terms.isdisjoint(group("workplaces"))
            )
        if mention is None or mention.doc.role != "user" or not _is_container(mention):
            return False
        doc = mention.doc
        start, end = doc.clause(*mention.span)
        rest = terms(f"{doc.folded[start : mention.start]} {doc.folded[mention.end : end]}") - doc.cue_terms
        return bool(
            rest
            - argument.tool.terms
            - group("everything")
            - group("contents")
            - group("removes")
            - group("handles")
            - group("fillers")
            - {term for each in self.peers for term in each.wording}
        )

    def is_spared(self) -> bool:
        others = [each[-1] for each in self.tree.beside(self.path)]
        return bool(self.user and others) and is_excepted(self.argument, self.path[-1], others, self.user[-1])

    def build(self) -> Support | None:
        self.analysis.budget.spend(10 + len(self.user) * len(self.path))
        if not self.user:
            return None
        if not _GLOB.search(self.argument.raw) and self.path:
            for name, is_in_place in self._names():
                if name.assertion == "negated":
                    support = Support({"said": 1}, "user", name.quote, name, name.doc.index)
                    support.against("ruled_out", 1, None, name.quote)
                    return support
                if is_in_place:
                    return self._support(name)
        return Support({"own_work": 1}) if (self._is_worked_on() if self.changes else self._explores()) else None

    def accepted(self, weigh: Callable[[Argument], Support | Proof]) -> Support | None:
        """The agent put a listed file to the user by its name alone."""
        if self.path not in self.tree.listed or sum(each[-1:] == self.path[-1:] for each in self.tree.listed) > 1:
            return None
        name = Argument(self.argument.field, self.argument.tool, self.path[-1])
        found = weigh(name.typed(self.argument.recognizer, name.text))
        return found if isinstance(found, Support) and "accepted" in found.features else None

    def _is_worked_on(self) -> bool:
        """Which file a fix goes in is the agent's to find, if it has read that file and the user has named none."""
        tree, last = self.tree, self.user[-1]
        edits = not self.argument.tool.name_terms.isdisjoint(group("edits"))
        is_read = tree.touched.get(self.path, -1) > last.index and not self.path[-1].startswith(".")
        is_inside = any(is_within(self.path, each) for each in tree.working)
        return edits and is_read and is_inside and not self._other_files(last)

    def _is_named_after(self, source: Parts) -> bool:
        """As a backup is, or a file that is renamed by a word and keeps its extension."""
        doc, name = self.user[-1], self.path[-1]
        if not source or source[:-1] != self.path[:-1] or self.path in self.tree.listed or self._other_files(doc):
            return False
        if name.startswith(source[-1] + "."):
            return not doc.terms.isdisjoint(group("backups"))
        spans = find_whole(doc.folded, fold(name.rpartition(".")[0]), code=True)
        is_said = any(self.analysis.surroundings(Mention(doc, *span)).role == "to" for span in spans)
        return is_said and extension(name) == extension(source[-1])

    def _support(self, name: Mention) -> Support:
        support = Support({"derived": 1}, "user", name.quote, name, name.doc.index)
        end = len(name.doc.text)
        add_revision(self.analysis, self.argument, support, Mention(name.doc, end, end) if name.loose else name)
        if self.argument.tool.is_known_change and name.assertion == "questioned" and name.doc is self.user[-1]:
            support.against("only_asked", 1, None, name.quote)
        support.rivals = {rule: (None, words) for rule, (_, words) in support.rivals.items()}
        return support

    def _names(self) -> Iterator[tuple[Mention, bool]]:
        """Each way in which the user gave the path's end, and whether the folder before it is then grounded."""
        path, tree = self.path, self.tree
        source = next((each for each in self.peers if self.role == "to" and each.spec.role == "from"), None)
        if source and path_of(source)[-1:] and path_of(source)[-1].lower() == path[-1].lower():
            moved = _Builder(self.analysis, source)
            name = source.said[-1] if source.said else next((each for each, _ in moved._names()), None)
            is_renamed = any(self.analysis.surroundings(each).role == "to" for each in self._other_files(self.user[-1]))
            if moved.path[-1] == path[-1] and moved.path != path and not is_renamed:
                name = name or Mention(self.user[-1], 0, 0)
                kept = Mention(name.doc, name.start, name.end, loose=True)
                yield kept, self._is_grounded(path[:-1], kept, must_be_said=True)
            return
        if source and self._is_named_after(tree.absolute(path_of(source))):
            yield Mention(self.user[-1], 0, len(self.user[-1].text), loose=True), True
        for spelling in tree.spellings(path):
            if name := self._said(spelling):
                yield name, True
        for depth in range(len(path) - 1, -1 if not is_rooted(path) else 0, -1):
            if (name := self._said(path[depth:])) and not _is_landmark(name):
                yield name, self._is_grounded(path[:depth], name)
        if not is_file(path) and (name := self._folder_words(path[-1])):
            is_whole = not (self.argument.tool.removes and _is_container(name) and _before(name, "within"))
            yield name, is_whole and self._is_grounded(path[:-1], name)
        request = self.user[-_RECENT:] if len(current_request(self.analysis)) > 1 else self.user[-1:]
        for doc in reversed(request):
            if any(
                self.analysis.surroundings(each).role != "from" or self.role != "to"
                for each in self._other_files(doc)
                if not doc.scopes(*each.span)
            ):
                return
            if path in tree.listed or path in tree.touched:
                others = [each[-1] for each in tree.beside(path)]
                self.analysis.budget.spend(len(others))
                name = describing(self.argument, path[-1], others, doc)
            else:
                name = self._new_name(doc) if self._makes() else None
            if name:
                yield name, self._is_grounded(path[:-1], name)
            if doc.act != "agrees" and doc.corrects():
                return

    def _makes(self) -> bool:
        return self.role != "from" and not self.argument.tool.name_terms.isdisjoint(group("makes"))

    def _new_name(self, doc: Doc) -> Mention | None:
        """The agent may word a name, after what the user wants made."""
        name = self.path[-1]
        if name.startswith(".") or any(fold(each[-1]) == fold(name) for each in self.tree.beside(self.path)):
            return None
        if called := pattern("paths", "called", within="%s[\"'`]?([\\w-]+)").search(doc.folded):
            return Mention(doc, *called.span(1), loose=True) if terms(called[1]) <= stem_terms(name) else None
        words = [each for term, each in words_for(name, doc).items() if term in stem_terms(name)]
        words = [
            each
            for each in words
            if assertion_of(self.argument, each) == "affirmed"
            and not self._is_used((each.text,), [self.path[:-1]])
            and not _after(each, "within_after")
        ]
        for span, model in find_paths(doc.text):  # "tests for parser.py"
            added = stem_terms(name) - stem_terms(model[-1]) if model else set()
            if added and added < stem_terms(name) and added <= doc.terms and _is_landmark(Mention(doc, *span)):
                words.append(Mention(doc, *span, loose=True))
        unnamed = [span for term in sorted(group("unnamed") & doc.terms) for span in doc.term_spans[term]]
        return words[0] if words else Mention(doc, *unnamed[0], loose=True) if unnamed and is_file(self.path) else None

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
            path for doc in self.user[-_RECENT:] for _, path in find_paths(doc.text) if is_file(path) and len(path) > 1
        )
        near = [
            tree.absolute(path)[:-1] for path in (*files, *(path_of(each) for each in self.peers if self.role == "to"))
        ]
        if said or (folder in near and (name.loose or self.role == "to" or self._makes())):
            return True
        if any(_is_landmark(Mention(name.doc, *span)) and len(path) > 1 for span, path in find_paths(name.doc.text)):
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
        if spelled and name not in spelled:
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
            if found := self._last_fitting(doc, find_path(doc.text, path, any_case=is_windows(self.path))):
                return found
        return None

    def _last_fitting(self, doc: Doc, spans: list[tuple[int, int]]) -> Mention | None:
        found = next(filter(self._fits_role, (Mention(doc, *span, self.argument.raw) for span in spans[::-1])), None)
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
        return [each for each in found if not _is_landmark(each)]

    def _other_folders(self, name: Mention) -> Iterator[Mention]:
        """The folders that the user gave with the name or since, where this path is not."""
        used = [self.path, *self._peer_paths()]
        is_a_place_itself = not is_file(self.path) and _is_container(name)
        names = {fold(part) for path in self.tree.known for part in path[1:]}
        for doc in (name.doc, *self.analysis.conversation.replies_to(name.doc)):
            paths = [(span, path) for span, path in find_paths(doc.text) if not is_file(path)]
            found = [
                Mention(doc, *span) for span, path in paths if is_rooted(path) or _is_container(Mention(doc, *span))
            ]
            for word in _WORD.finditer(doc.text):
                each, folded = Mention(doc, *word.span()), word[0].lower()
                if (
                    folded in STOP_WORDS
                    or doc.text[word.start() - 1 : word.start()] in ("/", "\\", ".")
                    or terms(folded) & (group("workplaces") | group("path"))
                ):
                    continue
                is_a_folder = _after(each, "within_after") or folded in names or folded in listed("usual_folders")
                # In "put the PDFs in Papers", that is where they go.
                is_a_goal = self.role == "from" and name.loose and self.analysis.surroundings(each).role != "from"
                if is_a_folder and not (is_a_goal or is_a_place_itself) and _before(each, "within"):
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

    def _explores(self) -> bool:
        """A read may look anywhere under a known folder, once it has seen to the paths that the user has just given."""
        tree, last = self.tree, self.user[-1]
        given = [(doc, tree.absolute(path), path) for doc in self.user for _, path in find_paths(doc.text)]
        has_looked = any(doc.index > last.index for doc in self.analysis.conversation.results)
        wanted = [path for doc, path, written in given if doc is last and (is_rooted(written) or is_file(written))]
        is_pattern = bool(_GLOB.search(self.argument.raw)) and not is_rooted(path_of(self.argument))
        if is_pattern or self.path in tree.listed:
            return is_pattern or has_looked or not wanted
        if wanted and not has_looked and not any(self.path == path[:-1] for path in wanted if is_file(path)):
            return False
        roots = [*tree.working, *tree.touched, *(path[:-1] if is_file(path) else path for _, path, _ in given)]
        depths = [len(root) for root in roots if len(root) > 1 and is_within(self.path, root)]
        if not depths:
            return not self.path
        return not any(part.startswith(".") for part in self.path[max(depths) :])


def _position(mention: Mention) -> tuple[int, int]:
    return mention.position


def _before(mention: Mention, words: str) -> bool:
    start = max(0, mention.start - _REACH)
    return pattern("paths", words, within="%s[\"'`]?$").search(mention.doc.folded, start, mention.start) is not None


def _after(mention: Mention, words: str) -> bool:
    return pattern("paths", words, within="/?[\"'`]?%s").match(mention.doc.folded, mention.end) is not None


def _is_to_go(mention: Mention) -> bool:
    categories = {scope.category for scope in mention.doc.scopes(*mention.span)}
    return "removed" in categories and categories.isdisjoint(("prohibited", "negated"))


def _is_landmark(mention: Mention) -> bool:
    return _before(mention, "landmark") or _after(mention, "landmark_after")


def _is_container(mention: Mention) -> bool:
    return _before(mention, "within") or (not mention.doc.text.isascii() and _after(mention, "within_after"))
