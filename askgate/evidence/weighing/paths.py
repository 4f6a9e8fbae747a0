"""A path from its parts: a grounded folder, joined to a name that was said, listed, kept in a move, or is new."""

import re
from collections.abc import Callable, Iterator

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.assertion import assertion_of
from askgate.evidence.features import Support, add_revision
from askgate.evidence.file_names import describing, is_excepted, stem_terms, words_for
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.exact import has_hidden
from askgate.evidence.recognizers.paths import Paths, path_of
from askgate.evidence.tracking.requests import current_request
from askgate.evidence.weighing.path_mentions import (
    RECENT,
    PathMentions,
    follows,
    is_container,
    is_landmark,
    is_to_go,
    precedes,
)
from askgate.languages import pattern
from askgate.text.doc import Doc, Mention
from askgate.text.folding import fold
from askgate.text.paths import (
    Parts,
    extension,
    find_paths,
    is_file,
    is_rooted,
    is_within,
)
from askgate.text.patterns import find_whole
from askgate.text.terms import group, terms

_GLOB = re.compile(r"[*?]|\$\{?[A-Za-z(]")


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
        elif not builder.changes and whole.mention and is_to_go(whole.mention):
            return Support({"own_work": 1})  # what is to be removed may be looked at first
        return whole
    if has_hidden(argument.raw) or ".." in builder.path:
        return whole
    return builder.build() or builder.accepted(weigh) or whole


class _Builder(PathMentions):
    def is_only_a_place(self, whole: Support) -> bool:
        """Whether the path says where the thing is, and is not the thing: "next to a.txt", "the logs in /var"."""
        argument, mention = self.argument, whole.mention if whole.source == "user" else None
        if mention and mention.doc.role == "user" and is_landmark(mention):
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
        if mention is None or mention.doc.role != "user" or not is_container(mention):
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
        is_read = tree.touched.get(self.path, -1) > last.index and not "".join(self.path[-1:]).startswith(".")
        is_inside = any(is_within(self.path, each) for each in tree.working)
        return edits and is_read and is_inside and not self._other_files(last)

    def _is_named_after(self, source: Parts) -> bool:
        """As a backup is, or a file that is renamed by a word and keeps its extension."""
        doc, name = self.user[-1], self.path[-1]
        if not source or source[:-1] != self.path[:-1] or self.path in self.tree.listed or self._other_files(doc):
            return False
        if name.startswith(source[-1] + "."):
            return not doc.terms.isdisjoint(group("backups"))
        if name.rpartition(".")[0] == source[-1].rpartition(".")[0] != "":
            kinds = (Mention(doc, *each.span()) for each in re.finditer(rf"(?<!\S)\.?{extension(name)}\b", doc.folded))
            return is_file(self.path) and any(follows(each, "becomes") for each in kinds)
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
                is_raised = moved.path[:-2] == path[:-1] and pattern("paths", "parent").search(self.user[-1].folded)
                yield kept, bool(is_raised) or self._is_grounded(path[:-1], kept, must_be_said=True)
            return
        if source and self._is_named_after(tree.absolute(path_of(source))):
            yield Mention(self.user[-1], 0, len(self.user[-1].text), loose=True), True
        for spelling in tree.spellings(path):
            if name := self._said(spelling):
                yield name, True
        for depth in range(len(path) - 1, -1 if not is_rooted(path) else 0, -1):
            if (name := self._said(path[depth:])) and not is_landmark(name):
                yield name, self._is_grounded(path[:depth], name)
        if not is_file(path) and (name := self._folder_words(path[-1])):
            is_whole = not (self.argument.tool.removes and is_container(name) and follows(name, "within"))
            yield name, is_whole and self._is_grounded(path[:-1], name)
        request = self.user[-RECENT:] if len(current_request(self.analysis)) > 1 else self.user[-1:]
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
            and not precedes(each, "within_after")
        ]
        for span, model in find_paths(doc.text):  # "tests for parser.py"
            added = stem_terms(name) - stem_terms(model[-1]) if model else set()
            if added and added < stem_terms(name) and added <= doc.terms and is_landmark(Mention(doc, *span)):
                words.append(Mention(doc, *span, loose=True))
        unnamed = [span for term in sorted(group("unnamed") & doc.terms) for span in doc.term_spans[term]]
        return words[0] if words else Mention(doc, *unnamed[0], loose=True) if unnamed and is_file(self.path) else None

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
