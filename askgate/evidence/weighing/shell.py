"""Whether a shell command's verb, flags and operands were asked for."""

import re

from askgate.evidence.programs.commands import is_secret
from askgate.evidence.programs.model import Command
from askgate.evidence.programs.tables import names
from askgate.evidence.programs.wording import phrases, written
from askgate.evidence.weighing.rows import is_described, is_seen
from askgate.evidence.weighing.wishes import (
    Unmet,
    Wish,
    Wishes,
    content_terms,
    find_exact,
    find_worded,
    follows,
    intent_phrases,
    is_for_another_step,
    narrowing,
)
from askgate.text.doc import Mention
from askgate.text.folding import fold
from askgate.text.terms import listed, spaced_words, terms

_QUOTED = re.compile(r"""(?<!\w)["']([^"']{1,200})["'](?!\w)""")
_REHEARSES = re.compile(r"(?i)\s--?(?:dry-?run|whatif|simulate|check)\b|^(?:git|rsync|make)\b.*\s-[a-z]*n")
_REMOVING = frozenset({"delete", "stop", "discard", "untracked"})
_ASKED_BY_A_QUESTION = frozenset({"show", "fetch", "test", "lint"})


def judge_command(wishes: Wishes, command: Command) -> Wish:
    """The request that the command carries out. Raises Unmet if there is none."""
    said = intent_phrases(command.intents)
    said += [command.verb] if command.intents and command.verb else []
    said += intent_phrases(["develop"]) if command.intents[:1] in (("test",), ("lint",)) else []
    script = fold(command.verb).rpartition("/")[2]
    if command.verb and not command.intents:
        is_local = not command.verb.startswith(("/", "~", "..")) and "://" not in command.verb
        said = [fold(command.verb), *([" ".join(spaced_words(script.partition(".")[0]))] if is_local else ())]
    removes = not _REMOVING.isdisjoint(command.intents)
    is_harmless = not _ASKED_BY_A_QUESTION.isdisjoint(command.intents[:1])
    requests = wishes.asking([each for each in said if each], removes=removes, is_harmless=is_harmless)
    wish = requests[0]
    is_miscased = not (command.intents or command.verb.islower()) and command.verb not in wish.doc.text
    if is_miscased or (not command.intents and _is_only_looked_at(wish)):
        raise Unmet("unrequested", wish.quote)
    if _wants_a_rehearsal(wishes, wish) and not _REHEARSES.search(command.text):
        raise Unmet("omitted", wish.quote)
    if command.name == ">" and _only_adds(wish):
        raise Unmet("overruled", wish.quote)
    for flag, intent in command.flags:
        if not _is_flag_wanted(wishes, wish, flag, intent):
            raise Unmet("unrequested", wish.quote)
    operands = _Operands(wishes, requests, command, removes)
    mentions = [operands.ground(each) for each in command.operands]
    if command.has_direction and mentions[1:]:
        towards = [bool(each and follows(each, phrases("words", "towards"))) for each in mentions]
        if any(towards[:-1]) and not towards[-1]:
            raise Unmet("other_slot", wish.quote)
    if command.name == "git merge" and any(each and follows(each, phrases("words", "into")) for each in mentions):
        raise Unmet("other_slot", wish.quote)
    if command.name == "sed" and mentions and mentions[0] and follows(mentions[0], phrases("words", "replacing")):
        raise Unmet("other_slot", wish.quote)
    dictated = _QUOTED.findall(wish.text) if command.texts else []
    if dictated and not any(each in fold(command.text) for each in dictated):
        raise Unmet("overruled", wish.quote)
    if command.is_scoped:
        operands.check_scope()
    if removes or command.has_direction or command.name == "git push":
        operands.check_nothing_dropped(mentions)
    return wish


def check_folder(wishes: Wishes, folder: str) -> None:
    """Raises Unmet for a place to write in that nobody gave."""
    folder = folder.removeprefix("./").rstrip("/")
    said = [each for doc in wishes.docs for each in find_exact(doc, folder)]
    if folder != "." and not (not wishes.is_negated(said[0]) if said else is_seen(wishes, folder)):
        raise Unmet()


def _wants_a_rehearsal(wishes: Wishes, wish: Wish) -> bool:
    """Whether the request is for a dry run, and none has been made since."""
    doc, results = wish.doc, wishes.analysis.conversation.results
    if doc is not wishes.docs[0] or (results and results[-1].index > doc.index):
        return False
    cues = (Mention(doc, cue.start, cue.end) for cue in doc.cues if "rehearsal" in cue.tags)
    said = (each for each in cues if not follows(each, (*phrases("words", "denials"), *phrases("intents", "bypass"))))
    return any(not doc.scopes(*each.span) and not (results and each.end < wish.span[0]) for each in said)


def _only_adds(wish: Wish) -> bool:
    """Writing over a file is not adding to it."""
    said = set(spaced_words(wish.doc.folded[slice(*wish.doc.sentence(*wish.verb))]))
    return bool(said & written("appending")) and said.isdisjoint(written("afresh"))


def _is_only_looked_at(wish: Wish) -> bool:
    """Naming a script is no request to run it: "show me deploy.sh"."""
    lead = terms(wish.doc.folded[wish.span[0] : wish.verb[0]])
    return (
        bool(lead)
        and lead.isdisjoint(terms(" ".join(intent_phrases(["run", "start"]))))
        and bool(lead & terms(" ".join(intent_phrases(["show", "delete", "update", "copy", "write"]))))
    )


def _is_flag_wanted(wishes: Wishes, wish: Wish, flag: str, intent: str) -> bool:
    for doc in wishes.since(wish):
        if found := find_exact(doc, flag, keeps_case=True):
            return not wishes.is_negated(found[-1]) and not follows(found[-1], phrases("words", "denials"))
    if intent:
        return wishes.says(intent_phrases([intent]), wish)
    own = spaced_words(flag) if flag.startswith("--") else []
    # "Push the tag v2" does not ask for --tags.
    return bool(own) and all(wishes.says([word], wish) and word in wish.doc.folded for word in own)


class _Operands:
    def __init__(self, wishes: Wishes, requests: list[Wish], command: Command, removes: bool) -> None:
        self.wishes, self.requests, self.command, self.removes = wishes, requests, command, removes
        self.wish = requests[0]

    def ground(self, operand: str) -> Mention | None:
        """Where the user gave the operand, or None if it has other support. Raises Unmet if it has none."""
        wishes, command = self.wishes, self.command
        plain = operand.removeprefix("./").rstrip("/") or operand
        forms = (operand, plain, f"./{plain}", *([plain.replace("/", "\\")] if plain[1:3] == ":/" else ()))
        if mention := next(filter(None, map(self._said, forms)), None):
            return mention
        if "$" in operand or "`" in operand or is_secret(operand) or ".." in plain.split("/"):
            raise Unmet()
        if command.grounding == "own" and not re.match(r"[/~]|\w+://", operand):
            return None
        if command.grounding == "seen" and is_seen(wishes, plain):
            return None
        if plain == "." and command.name == "find" and not any("/" in each for each in self._codes()):
            return None
        if command.name == "find" and re.fullmatch(r"\+\d+", plain) and (age := self._said(plain[1:])):
            if follows(age, (*phrases("operators", "older"), *phrases("operators", "gt"))):
                return age
            raise Unmet("overruled", age.quote)
        if not self.removes and (pinned := re.fullmatch(r"(.+?)(?:==|@)(\d[\w.]*)", plain)):
            self.ground(pinned[2])
            return self.ground(pinned[1])
        if self._is_named_after_its_source(operand):
            return None
        folder, _, name = plain.rpartition("/")
        if folder and self._is_folder(folder) and (mention := self._said(name) or self._kind(name)):
            return mention
        if not folder and (mention := self._kind(plain)) and (command.name == "find" or not self._names_a_folder()):
            return mention
        if command.name.startswith("git") and re.fullmatch(r"\w[\w./-]*:\w[\w./-]*", plain):
            return [self.ground(each) for each in plain.split(":") if each != "HEAD"][-1]
        if not self.removes and command.name.startswith("git") and self._is_current_branch(plain):
            return None
        is_new = command.intents in (("create",), ("write",)) and command.name.startswith("git")
        if is_new and not self._codes() and terms(fold(name)) <= self.wish.doc.terms:
            return None
        if plain in names("commands", "protected"):
            raise Unmet("", self.wish.quote)
        if is_described(wishes, self.wish, plain) or (
            folder
            and self._is_folder(folder)
            and is_described(wishes, self.wish, name, known=frozenset(terms(fold(folder))))
        ):
            return None
        raise Unmet("", self.wish.quote)

    def check_nothing_dropped(self, mentions: list[Mention | None]) -> None:
        """Raises Unmet where a command that names no single thing lacks a limit of the request's."""
        wish, command = self.wish, self.command
        is_sweeping = command.name == "find" or any(re.search(r"[*?]", each) for each in command.operands)
        start, end = narrowing(wish)
        if not command.operands and self._codes():
            raise Unmet("omitted", wish.quote)
        if not is_sweeping:
            return
        spares = not wish.doc.tags.isdisjoint(("excludes", "keeps", "kept", "prohibits"))
        text = fold(command.text)
        limits = (
            each
            for each in wish.doc.quantities_in(start, end)
            if not any(m and m.start < each.end and each.start < m.end for m in mentions)
        )
        left = content_terms(wish.doc, (start, end)) - terms(text) - wish.doc.cue_terms
        left -= {term for each in mentions if each for term in terms(fold(each.text))}
        left -= {
            term
            for each in wish.doc.quantities_in(start, end)
            for term in terms(wish.doc.folded[each.start : each.end])
        }
        if spares or any(limits) or left or any(code.strip("./") not in text for code in self._codes()):
            raise Unmet("omitted", wish.quote)

    def check_scope(self) -> None:
        """Raises Unmet where the request says where to act, as "in staging" does, and the command does not."""
        doc, (start, end), own = self.wish.doc, narrowing(self.wish), terms(fold(self.command.text))
        for word in phrases("words", "inside"):
            for each in find_exact(doc, word):
                place = content_terms(doc, (each.end, end)) if start <= each.start < end else set()
                if place and place.isdisjoint(own):
                    raise Unmet("omitted", self.wish.quote)

    def _said(self, text: str) -> Mention | None:
        wishes, command = self.wishes, self.command
        is_strict = self.removes or command.takes_paths
        for doc in wishes.around(self.wish) if is_strict else wishes.docs:
            found = find_exact(doc, text, keeps_case=True) or ([] if is_strict else find_worded(doc, text))
            if not found and text.isdecimal():
                found = [
                    Mention(doc, q.start, q.end)
                    for q in doc.quantities
                    if q.kind == "number" and q.values[0] == int(text[:18])
                ]
            if not found:
                continue
            if wishes.is_negated(found[-1]):
                raise Unmet("ruled_out", found[-1].quote)
            if self.removes or command.name == "git push":
                found = [each for each in found if not is_for_another_step(self.wish, each, self.requests)]
            if self.removes and command.takes_paths and text in self._whole_operands():
                # "The logs in /srv/app" are not /srv/app.
                found = [
                    each
                    for each in found
                    if not follows(each, phrases("words", "inside")) or follows(each, phrases("intents", "delete"))
                ]
            if found:
                wishes.check_standing(found[-1], text)
                return found[-1]
        return None

    def _is_named_after_its_source(self, operand: str) -> bool:
        """As a backup or an archive is, where the user gives it no name."""
        command = self.command
        is_made = command.intents == ("archive",) or (command.intents == ("copy",) and operand == command.operands[-1])
        sources = (each.rstrip("/") for each in command.operands if each != operand)
        is_placed = any(find_exact(self.wish.doc, word) for word in phrases("words", "towards"))
        return (
            is_made
            and not is_placed
            and any(re.fullmatch(rf"{re.escape(each)}(?:\.\w+)+", operand) for each in sources)
        )

    def _whole_operands(self) -> set[str]:
        plain = (each.removeprefix("./").rstrip("/") for each in self.command.operands)
        return {*self.command.operands, *(form for each in plain for form in (each, f"./{each}"))}

    def _kind(self, name: str) -> Mention | None:
        """Where the user asks for all that a pattern matches: "the log files" for *.log, "everything" for *."""
        doc, span = self.wish.doc, self.wish.span
        if name == "*":
            return (
                Mention(doc, *self.wish.verb)
                if doc.has_tag("every", *span) and self._names_a_folder() and "/" in self.command.text
                else None
            )
        if not re.fullmatch(r"\*\.\w+", name):
            return None
        found = find_exact(doc, name[1:]) or find_worded(doc, name[2:]) or find_exact(doc, name)
        found = found or [each for ending in listed("plural") for each in find_exact(doc, name[2:] + ending)]
        return next((each for each in found if span[0] <= each.start < span[1]), None)

    def _is_folder(self, folder: str) -> bool:
        if self._said(folder) or self._said(f"./{folder}") or self._said(folder.replace("/", "\\")):
            return True
        is_a_sort = folder in names("commands", "prefixes") and not self.command.takes_paths
        return is_a_sort or (not self._names_a_folder() and is_seen(self.wishes, folder))

    def _names_a_folder(self) -> bool:
        doc, (start, end) = self.wish.doc, narrowing(self.wish)
        inside = set(phrases("words", "inside")) & set(spaced_words(doc.folded[start:end]))
        return bool(inside) or any("/" in code for code in self._codes())

    def _codes(self) -> list[str]:
        doc, (start, end) = self.wish.doc, narrowing(self.wish)
        return [doc.folded[slice(*at)] for at, _ in doc.codes if start <= at[0] < end and not doc.quantities_in(*at)]

    def _is_current_branch(self, name: str) -> bool:
        """It needs no naming, unless the request names another."""
        wish = self.wish
        if (
            content_terms(wish.doc, narrowing(wish))
            - wish.doc.cue_terms
            - terms(" ".join(phrases("words", "own_work")))
        ):
            return False
        current = re.compile(rf"(?m)(?:^On branch |^\* |^## |^\[|new branch '){re.escape(name)}(?![\w/-])")
        return any(current.search(doc.text) for doc in self.wishes.analysis.conversation.results)
