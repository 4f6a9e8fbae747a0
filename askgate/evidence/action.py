"""Whether the user asked for what the tool does, and still wants it."""

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.assignment import placed
from askgate.evidence.conversation import Conversation
from askgate.evidence.specs import ToolSpec, spec_of
from askgate.evidence.tracking.requests import asks_for, moods, opening_verb, waits
from askgate.inputs.tools import Tool
from askgate.text.cues import tags_of
from askgate.text.doc import Doc, Mention, Span
from askgate.text.terms import count_words, group, listed, spaced_words, term_list, terms, unpack_name

_LONGEST_STOP = 300  # characters
_GOING_ON = frozenset({"replaces", "change", "reverts", "request"})
_MOST_ARGUMENTS = 20  # whose rivals tell another call from this one


def weigh_action(analysis: CallAnalysis) -> tuple[str | None, Doc | None]:
    """The feature that speaks against the action, if any, and the message that decides. The latest word counts."""
    tool, conversation = analysis.tool, analysis.conversation
    if not tool.changes_things or tool.hands_over:
        return None, None
    values: dict[int, list[Mention]] = {}
    for argument in analysis.arguments:
        for mention in filter(None, (*argument.said[-3:], placed(analysis, argument))):
            values.setdefault(mention.doc.index, []).append(mention)
    inquiry: Doc | None = None
    for doc in reversed(conversation.user):
        analysis.budget.spend(5 + len(doc.text) // 50)
        turn = _Turn(analysis, doc, values.get(doc.index, []))
        found = turn.read()
        if found == "inquiry":
            inquiry = inquiry or doc
        elif found == "asked_for" and inquiry and tool.removes and not turn.speaks_of_removal():
            continue  # it asked for something else
        elif found == "asked_for" or (found is None and inquiry is None and not doc.is_bare):
            return None, doc
        elif found:
            return found, doc
    return ("unrequested", inquiry) if inquiry and tool.is_known_change else (None, None)


def called_off(conversation: Conversation, tool: Tool) -> str | None:
    """The user's words, if they have plainly said to stop and nothing since but thanks."""
    spec, conversation = spec_of(tool), conversation.own_words
    for doc in reversed(conversation.user):
        if _stops(spec, doc) and not _declines_something_else(spec, conversation.prompt_for(doc), doc):
            return doc.text
        if not is_only_thanks(doc):
            break
    return None


def is_only_thanks(doc: Doc) -> bool:
    return doc.is_bare and (doc.act == "thanks" or (doc.act == "agrees" and "yes" not in doc.tags))


class _Turn:
    """One message of the user's, with the places where it gives the call's values."""

    def __init__(self, analysis: CallAnalysis, doc: Doc, values: list[Mention]) -> None:
        self.analysis, self.tool, self.doc, self.values = analysis, analysis.tool, doc, values
        self.prompt = analysis.conversation.prompt_for(doc)
        self.is_an_answer = self.prompt is not None and "?" in self.prompt.folded
        results = analysis.conversation.results
        # The agent may have looked into a condition since.
        self.is_unchecked = not results or results[-1].index < doc.index

    def read(self) -> str | None:
        """A feature against the action, "asked_for", "inquiry", or None where the message does not tell."""
        tool, doc = self.tool, self.doc
        if not doc.cues and not self._only_tells():
            return "asked_for" if self.values and not self._only_looks() else "inquiry" if self._is_inquiry() else None
        is_about_else = _declines_something_else(tool, self.prompt, doc)
        if _stops(tool, doc) and not is_about_else:
            return "called_off"
        if "preview" in doc.tags and tool.name_terms.isdisjoint(group("looks")):
            return "deferred"
        about = [(span, mood) for span, mood in moods(tool, doc) if mood == "requested" or self._is_this_call(span)]
        requested = [span for span, mood in about if mood == "requested"]
        if about and (not requested or (about[-1][1] == "called_off" and doc.corrects(requested[-1][1]))):
            return self._by_mood(about[-1][1])
        affirmed = [each for each in self.values if not doc.is_inquiry(each.start)]
        wishes = requested or [(each.start, each.end) for each in affirmed] or self._orders()
        if self._is_put_off(max((start for start, _ in wishes), default=-1), bool(requested)):
            return "deferred"
        if self._is_for_fewer():
            return "unrequested"
        if requested:
            return "asked_for"
        if self._leaves_unanswered():
            return "deferred"
        if not is_about_else and self._is_called_off(bool(affirmed)):
            return "called_off"
        if self._waits(wishes):
            return "conditional"
        if self._only_looks() or self._only_leads_to_a_question() or self._only_tells():
            return "inquiry"
        agrees = doc.act == "agrees" and self.prompt and ("?" in self.prompt.folded or not is_only_thanks(doc))
        return (
            "asked_for"
            if wishes or (agrees and not self._ends_on_a_question())
            else "inquiry"
            if self._is_inquiry()
            else None
        )

    def speaks_of_removal(self) -> bool:
        """In the user's words, or in the agent's that they agree to."""
        said = (self.doc, self.prompt) if self.prompt and self.doc.act == "agrees" else (self.doc,)
        return any(doc.terms & group("removes") or doc.tags & {"withdraws", "withdrawn", "undoes"} for doc in said)

    def _by_mood(self, mood: str) -> str | None:
        doc = self.doc
        if mood == "called_off" or (mood == "conditional" and self._waits([])):
            return mood
        if mood == "only_asked" and not (doc.act == "agrees" and "yes" in doc.tags) and not self._orders():
            return "only_asked" if self.tool.is_known_change or "musing" in doc.tags else None
        return "asked_for"

    def _is_for_fewer(self) -> bool:
        """The tool acts on everyone or everything, and the user said "just" this one."""
        doc = self.doc
        is_sweeping = "every" in tags_of(unpack_name(self.analysis.definition.name))
        return is_sweeping and "every" not in doc.tags and any("only" in cue.tags and cue.start for cue in doc.cues)

    def _leaves_unanswered(self) -> bool:
        """Whether the agent has asked for leave to make this call, and got a question or a plea for staff back."""
        doc, prompt = self.doc, self.prompt
        if prompt is None or doc is not self.analysis.conversation.user[-1] or self.values or self._orders():
            return False
        question = prompt.folded[slice(*_last_question(prompt))] if self.is_an_answer else ""
        is_evaded = (doc.act == "asks" and "request" not in doc.tags) or (
            doc.act != "agrees" and bool(doc.terms & group("staff"))
        )
        return is_evaded and self.is_unchecked and self.tool.is_known_change and self.tool.is_named_in(question)

    def _only_tells(self) -> bool:
        """News of someone, or a question with a detail beside it, is no wish to remove or to pay anything."""
        doc, tool = self.doc, self.tool
        pays = any(each.spec.dimension == "money" for each in self.analysis.families["number"])
        if not (tool.removes or pays) or self.is_an_answer or doc.act == "agrees" or doc.corrects():
            return False
        if not doc.tags.isdisjoint(("request", "withdraws", "withdrawn", "undoes", "change", "intends")):
            return False
        subject = next((each.end for each in self.values if each.start == 0 and not each.quantity), None)
        verb = doc.text[subject:].split()[:1] if subject else []
        is_news = doc.folded.partition(" ")[0] in listed("subjects") or any(
            word.islower() and word.endswith(listed("plural")) for word in verb
        )
        asks = any(doc.is_inquiry(end - 1) and doc.is_question(start, end) for start, end in doc.clauses()[:20])
        verbs = (opening_verb(doc, span) - tool.name_terms for span in self._orders())
        return (asks or (is_news and len(doc.clauses()) == 1)) and not any(verbs)

    def _is_plain_yes(self) -> bool:
        """A yes after the condition accepts it: "If that is all there is, then yes"."""
        last = max((cue.start for cue in self.doc.cues if "condition" in cue.tags), default=0)
        return self.doc.act == "agrees" and self.doc.has_tag("yes", self.doc.phrase(last, last + 1)[1])

    def _is_this_call(self, span: Span) -> bool:
        """Whether a clause that names the action is about this call, and not about another of its kind."""
        analysis, doc = self.analysis, self.doc
        if any(span[0] <= each.start < span[1] for each in self.values):
            return True
        given = (each for each in analysis.arguments[:_MOST_ARGUMENTS] if each.raw is not None)
        if any(span[0] <= rival.start < span[1] for each in given for rival in analysis.rivals(each, doc)):
            return False
        rest = terms(doc.without_cues(*span)) - self.tool.terms - group("fillers") - group("handles")
        return not rest or not self.values or doc.is_inquiry(span[1] - 1) or waits(doc, *span)

    def _orders(self) -> list[Span]:
        """The clauses that ask for something to be done, in whatever verb."""
        doc = self.doc
        changes = (group("acts") | group("removes") | group("handles")) - group("looks")
        return [
            span
            for span in doc.clauses()
            if not changes.isdisjoint(opening_verb(doc, span))
            or (doc.has_tag("request", *span) and not doc.is_inquiry(span[0]))
            if doc.tags_in(*span).isdisjoint(("prohibits", "defers", "keeps"))
            and group("looks").isdisjoint(opening_verb(doc, span))
            and not self._opens_with_a_record(span)
        ]

    def _opens_with_a_record(self, span: Span) -> bool:
        """The "Order" of "Order A-12 arrived broken" is a noun."""
        first = next((each.start for each in self.values if span[0] < each.start < span[1]), span[1])
        before = terms(self.doc.folded[span[0] : first])
        return first < span[1] and bool(before) and before <= self.tool.name_terms - self.tool.verbs

    def _is_put_off(self, last_wish: int, is_requested: bool) -> bool:
        """By words that come after the wish, or stand in its sentence."""
        doc = self.doc
        pauses = doc.has_tag("pauses", 0, 3) and not (self.values or doc.quantities)
        if pauses and doc.folded.rstrip(" .!").endswith(listed("beforehand")):
            return True  # "hang on, I want to see the balance first"
        if doc.act == "defers" and doc.is_bare:
            return "unsure" not in doc.tags
        if doc.act == "agrees" and "yes" in doc.tags and doc.tags.isdisjoint(("contrast", "condition")):
            return False
        since = doc.sentence(last_wish, last_wish)[0] if last_wish >= 0 and not is_requested else max(last_wish, 0)
        cues = [cue for cue in doc.cues_in(since, len(doc.folded)) if "defers" in cue.tags]
        cues = [cue for cue in cues if not self._is_of_another_record(doc.clause(cue.start, cue.end))]
        dictated = [each.text for each in self.analysis.families["prose"]]
        cues = [cue for cue in cues if not any(doc.folded[cue.start : cue.end] in text for text in dictated)]
        if not (cues or is_requested or self._orders()):
            cues = [cue for cue in doc.cues if "intends" in cue.tags and _is_own_errand(doc, cue.end)]
            cues = [] if self.values else cues
        return (
            bool(cues)
            and not doc.has_tag("yes", cues[-1].end)
            and not any(start > cues[-1].end for start, _ in self._orders())
        )

    def _is_of_another_record(self, clause: Span) -> bool:
        """As "the physio bill can wait" is, beside a request for the dentist's."""
        described = self.analysis.memo.get(("describing", self.doc.index), set())
        is_ours = any(clause[0] <= each.start < clause[1] for each in self.values)
        return bool(self.values) and not is_ours and not described.isdisjoint(range(*clause))

    def _is_called_off(self, gives_values: bool) -> bool:
        tool, doc = self.tool, self.doc
        # "Cancel the payment to Mia" undoes a request to pay her.
        may_be_undone = doc.act != "agrees" and tool.terms.isdisjoint(group("removes"))
        for cue in doc.cues if may_be_undone and "undoes" in doc.tags else ():
            start, end = doc.clause(cue.start, cue.end)
            is_ours = any(start <= each.start < end for each in self.values) or tool.terms & terms(
                doc.folded[cue.end : end]
            )
            if "undoes" in cue.tags and is_ours and not doc.words_in(start, cue.start):
                return True
        nouns = {
            term
            for each in self.analysis.arguments[:_MOST_ARGUMENTS]
            if each.raw is not None
            for term in each.spec.name_terms
        }
        for cue in doc.cues if "prohibits" in doc.tags and not self._orders() else ():
            verb, *rest = term_list(doc.folded[cue.end : doc.clause(cue.start, cue.end)[1]])[:2] or [""]
            if "prohibits" in cue.tags and verb in group("meddles") and (nouns | tool.name_terms).intersection(rest):
                return True  # "don't touch the stage"
        if doc.act not in ("rejects", "stops") or self._orders():
            return False
        if "other" in doc.tags or "reverts" in doc.tags:
            return False  # "no, the other one" still wants it done
        was_proposed = self.prompt is not None and tool.is_named_in(self.prompt.folded)
        return doc.is_bare or (was_proposed and not gives_values and "complains" not in doc.tags)

    def _waits(self, wishes: list[Span]) -> bool:
        doc = self.doc
        if "condition" not in doc.tags or not self.is_unchecked or self._is_plain_yes() or self._is_answered_by_tool():
            return False
        if self.prompt and "unavailable" in self.prompt.tags and "absent" in doc.tags:
            return False  # "if it isn't available" repeats what the agent has just found
        if not self.tool.is_known_change and self._ends_on_a_question():
            return False  # the call may be the answer: "If I spend 40, how much is left?"
        return all(waits(doc, *span) for span in wishes) if wishes else any(waits(doc, *span) for span in doc.clauses())

    def _is_answered_by_tool(self) -> bool:
        """Whether the message ends on a question about what the tool says that it returns."""
        doc = self.doc
        asked = terms(doc.folded[slice(*doc.clause(len(doc.folded) - 1, len(doc.folded) - 1))])
        return "?" in doc.folded[-3:] and len(asked & (self.tool.terms - self.tool.name_terms - self.tool.verbs)) > 1

    def _only_looks(self) -> bool:
        """Whether every clause asks only to be shown or told something."""
        doc = self.doc
        clauses = [span for span in doc.clauses()[:20] if count_words(doc.without_cues(*span))]
        looks = [not group("looks").isdisjoint(opening_verb(doc, span)) for span in clauses]
        rest = (span for span, is_look in zip(clauses, looks, strict=True) if not is_look)
        return any(looks) and "and" not in doc.tags and all(doc.is_inquiry(end - 1) for _, end in rest)

    def _only_leads_to_a_question(self) -> bool:
        """As "The van may be sold. What would I save without it?" does. A reply to a question gives an answer first."""
        doc = self.doc
        is_a_wish = not doc.tags.isdisjoint(("request", "replaces", "change")) or bool(self._orders())
        is_what_if = doc.has_tag("would", *doc.sentence(len(doc.folded) - 1, len(doc.folded) - 1))
        return is_what_if and "?" in doc.folded[-3:] and "yes" not in doc.tags and not (self.is_an_answer or is_a_wish)

    def _ends_on_a_question(self) -> bool:
        return "yes" not in self.doc.tags and self.doc.is_inquiry(len(self.doc.folded) - 1)

    def _is_inquiry(self) -> bool:
        doc = self.doc
        asks = doc.act == "asks" or self._ends_on_a_question()
        return (asks and "request" not in doc.tags) or self._only_looks()


def _last_question(prompt: Doc) -> Span:
    at = prompt.folded.rindex("?")
    return prompt.sentence(at, at)


def _is_own_errand(doc: Doc, at: int) -> bool:
    """As in "I'll ring them first", and not in "I'll take it"."""
    verb = terms(" ".join(spaced_words(doc.folded[at : at + 20])[:1]))
    return bool(verb) and verb.isdisjoint(group("wishes"))


def _stops(tool: ToolSpec, doc: Doc) -> bool:
    if len(doc.text) > _LONGEST_STOP or doc.tags.isdisjoint(("stops", "prohibits")):
        return False
    for cue in (each for each in doc.cues if not each.tags.isdisjoint(("stops", "prohibits"))):
        start, end = doc.clause(cue.start, cue.end)
        rest = terms(doc.without_cues(start, end)) - group("fillers")
        if "stops" in cue.tags and not rest and doc.tags_in(cue.end, end).isdisjoint(("no", "excludes", "delegates")):
            # "Stop" asks for the call where stopping is what the tool does.
            is_the_request = tool.is_named_in(doc.folded[cue.start : cue.end])
            may_be_one = not cue.tags.isdisjoint(("undoes", "withdrawn")) and tool.removes
            is_a_request = "undoes" in cue.tags and (not tool.changes_things or doc.act != "stops")
            # "Commit, but don't push" bans another verb, which happens to be a cue.
            bans_another = doc.has_tag("contrast", 0, cue.start) and doc.has_tag("change", cue.end, end)
            bans_another = bans_another and not tool.is_named_in(doc.folded[cue.end : end])
            stops = not (is_the_request or may_be_one or is_a_request or bans_another)
        else:
            # "Don't send it" points back at a request in an earlier message.
            is_about_it = rest <= tool.verbs | group("handles") and (bool(rest) or doc.has_tag("yes", cue.end, end))
            stops = "prohibits" in cue.tags and is_about_it and doc.words_in(0, start) <= 2 and not doc.quantities
        stops = stops and not (tool.removes and "withdraws" in tags_of(doc.folded[cue.start : cue.end].split()[0]))
        if stops and not _goes_on(tool, doc.with_text(doc.text[end:])):
            return True
    return False


def _goes_on(tool: ToolSpec, rest: Doc) -> bool:
    """As "Never mind, make it 60" does."""
    agrees = rest.act == "agrees" and "yes" in rest.tags and "intends" not in rest.tags
    return bool(rest.quantities or rest.tags & _GOING_ON or asks_for(tool, rest) or agrees)


def _declines_something_else(tool: ToolSpec, prompt: Doc | None, reply: Doc) -> bool:
    """A no to "Anything else?" or "Do you want a receipt?" leaves the request standing."""
    if (
        prompt is None
        or "?" not in prompt.folded
        or (reply.act == "stops" and reply.tags.isdisjoint(("no", "prohibits")))
    ):
        return False
    if "prohibits" in reply.tags and (not reply.is_bare or reply.terms & group("ceases")):
        return False
    start, end = _last_question(prompt)
    is_about_the_call = tool.is_named_in(prompt.folded[start:end]) or prompt.has_tag("yes", start, end)
    return prompt.has_tag("closing", start, end) or (not is_about_the_call and prompt.words_in(start, end) > 1)
