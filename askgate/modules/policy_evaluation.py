"""Gathers the facts that a pack needs, cheapest source first, and judges by its rules before its prose."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import Self

from askgate.errors import InputError
from askgate.inputs.masking import Secrets, texts_in
from askgate.modules.facts.arguments import against_facts, argument_facts, with_pack_phrases
from askgate.modules.facts.claims import read_claims
from askgate.modules.facts.computed import RecordView
from askgate.modules.facts.lexicon import Lexicon
from askgate.modules.facts.reading import accept_claims, as_state, read_free_text
from askgate.modules.facts.records import host_facts, result_facts
from askgate.modules.jobs import Steps
from askgate.modules.lookups.runner import LookupRunner
from askgate.modules.objection import phrases_for
from askgate.modules.reader import Reader, describe_failure
from askgate.modules.request import Request
from askgate.modules.state import CheckState, Clauses
from askgate.policy import Clause, Judgement, KnownFact, Pack, in_force, judge_rules, version_date
from askgate.policy.accounts import reconciled
from askgate.policy.voices import in_the_words_of, without_secret_facts

_MOST_READ_WHOLE = 20  # prose clauses for one tool; more are searched
_SHORTEST_MASKED = 3  # characters; a shorter value is everywhere, and masking it would show what it is


class Policy:
    """A pack, with what is prepared once for all its judgements."""

    def __init__(self, pack: Pack) -> None:
        # Imported late, here and below: a gate without a policy never pays for retrieval or DSPy's signatures.
        from askgate.modules.prose import ProseJudge

        self.pack = pack
        # No argument, word or field of a result that bears a computed fact's name says anything about it.
        self.stated = replace(pack, facts={name: fact for name, fact in pack.facts.items() if not fact.compute})
        self.lexicon = Lexicon(self.stated)
        self.prose = ProseJudge(pack) if len(pack.declared) < len(pack.clauses) else None

    def supporting(self, state: CheckState) -> CheckState:
        """The state with the arguments that the pack's phrases support."""
        return with_pack_phrases(self.stated, self.lexicon, state)

    def applying(
        self, state: CheckState, request: Request, reader: Reader | None, runner: LookupRunner
    ) -> Steps[CheckState]:
        """The state with its judgement, and with a doubt on each argument that a fact contradicts."""
        judgement = yield from self.judging(state, request, reader, runner, "retrieved")
        return replace(
            against_facts(self.stated, state, judgement.facts).warned(judgement.warnings), judgement=judgement
        )

    def judging(
        self, state: CheckState, request: Request, reader: Reader | None, runner: LookupRunner, clauses: Clauses
    ) -> Steps[Judgement]:
        """The judgement, with the lookups' warnings and what the check has used so far."""
        return PolicyEvaluation(self, state, reader, runner, request).steps(clauses)

    def secrets_among(self, values: Iterable[tuple[str, object]]) -> Secrets:
        """The values of the secret facts, which a quote from a result could otherwise show."""
        secret = [value for name, value in values if name in self.pack.secret_facts]
        texts = texts_in([str(value) if isinstance(value, date) else value for value in secret])
        return Secrets([text for text in texts if len(text) >= _SHORTEST_MASKED])

    def __deepcopy__(self, memo: object) -> Self:
        return self  # optimisers copy programs, and nothing here changes


@dataclass(slots=True)
class PolicyEvaluation:
    """Applies a pack to a check's facts and returns the judgement."""

    policy: Policy
    state: CheckState
    reader: Reader | None
    runner: LookupRunner
    request: Request
    view: RecordView = field(init=False)

    def steps(self, clauses: Clauses) -> Steps[Judgement]:
        pack = self.policy.pack
        self.view = RecordView(pack, self.state, self.request, self.runner)
        settled, guessed = argument_facts(self.policy.stated, self.state)
        stated = self._stated(settled)
        warnings: list[str] = []
        yield from self._look_up(stated)
        if self.reader and not self.state.was_extracted and (wanted := self._to_extract(stated)):
            claims, warnings = yield from self._extract(self.reader, wanted)
            stated += claims
            yield from self._look_up(stated)
        looked_up, unreadable = self._looked_up()
        known = [*looked_up, *stated]
        judgement = self._by_rules(known)
        # The call is refused if the rules forbid it as it stands, even for a value that the agent made up.
        names = {fact.name for fact in known}
        if judgement.decision != "ineligible" and (guessed := [fact for fact in guessed if fact.name not in names]):
            as_it_stands = self._by_rules([*known, *guessed])
            judgement = as_it_stands if as_it_stands.decision == "ineligible" else judgement
        judgement = yield from self._with_prose(judgement, clauses)
        warnings = [*self.runner.warnings, *warnings, *unreadable, *self._faults(judgement), *judgement.warnings]
        if to_fetch := self.view.to_fetch(judgement.missing_fields):
            step = phrases_for(self.state.conversation.language)["next"]["fetch"]
            judgement = judgement.model_copy(update={"to_fetch": to_fetch, "needs_person": False, "next_step": step})
        self.state.conversation.secrets |= self.policy.secrets_among(
            (each.name, each.value) for each in judgement.facts
        )
        judgement = judgement.model_copy(update={"warnings": warnings, "usage": self.runner.meter.usage()})
        return without_secret_facts(judgement, pack)

    @property
    def _tool(self) -> str | None:
        return self.state.tool.name if self.state.tool else None

    def _faults(self, judgement: Judgement) -> Iterator[str]:
        for name, fault in self.view.computed.faults.items() if judgement.missing_fields else ():
            yield f"The fact {name} could not be computed: {fault}."

    def _stated(self, arguments: list[KnownFact]) -> list[KnownFact]:
        """What code finds in the host's facts, the tools' results, the call and the user's words."""
        pack, lexicon, conversation = self.policy.stated, self.policy.lexicon, self.state.conversation
        records = host_facts(self.policy.pack, conversation.facts)
        records += result_facts(pack, lexicon, conversation, self.state.arguments)
        # A supported figure in the call was weighed against every other figure that the user gave.
        figures = {fact.name for fact in arguments if pack.facts[fact.name].type in ("date", "number")}
        claims = [claim for claim in self._claims() if claim.name not in figures]
        names = {fact.name for fact in (*records, *arguments, *claims)}
        free_text = [spec for spec in pack.facts.values() if spec.type == "string" and not spec.options]
        claims += read_free_text(conversation, [spec for spec in free_text if spec.name not in names])
        return [*records, *arguments, *claims]

    def _claims(self) -> list[KnownFact]:
        """An answer replaces what the user had said about its fact, and yields to what they say after it."""
        lexicon, conversation = self.policy.lexicon, self.state.conversation
        claims = read_claims(lexicon, conversation)
        for name, given in self.state.recalled.latest("value").items():
            if spec := self.policy.stated.facts.get(name):
                later = read_claims(lexicon, conversation.with_messages(conversation.messages[given.after :]))
                standing = [claim for claim in later if claim.name == name]
                with suppress(InputError):  # an argument's value that is no such fact is held back as invalid
                    value, quote = spec.read(given.answer.value), given.answer.quote
                    standing = standing or [KnownFact(name=name, value=value, source="user", quote=quote, claim=True)]
                claims = [claim for claim in claims if claim.name != name] + standing
        return claims

    def _look_up(self, stated: Sequence[KnownFact]) -> Steps[None]:
        """A fact that a lookup provides is still open while it rests on the user's word alone."""
        runner, specs = self.runner, self.policy.pack.facts
        firm = [fact for fact in stated if not (fact.claim and fact.name in runner.provided)]
        on_record = {fact.name for fact in stated if fact.source in ("fact", "tool")}
        while runner.waiting:
            missing = self._by_rules([*self._looked_up()[0], *firm]).missing_fields
            needs = self.view.needs(missing)
            arguments, tools = ([str(key) for of, key in needs if of == kind] for kind in ("records", "results"))
            inputs = [key for name in missing if (read := specs[name].compute) for key in read.keys_of("facts")]
            wanted = [name for name in (*missing, *inputs) if name and name not in on_record]
            if not (
                (yield from runner.fetch(wanted, self.state))
                or (needs and (yield from runner.fetch_record(arguments, tools, self.state)))
            ):
                return
            self.view = RecordView(self.policy.pack, self.state, self.request, runner)

    def _looked_up(self) -> tuple[list[KnownFact], list[str]]:
        facts, warnings = [], []
        for name, found in self.runner.found.items():
            if spec := self.policy.pack.facts.get(name):
                try:
                    facts.append(KnownFact(name=name, value=spec.read(found.value), source="tool", quote=found.quote))
                except InputError:
                    warnings.append(f"The value looked up for {name} does not fit the pack and was ignored.")
        return facts, warnings

    def _to_extract(self, stated: Sequence[KnownFact]) -> list[str]:
        """The open facts that the user's word could settle, and of which code found no word."""
        if not self.state.conversation.user:
            return []
        known = [*self._looked_up()[0], *stated]
        names, specs = {fact.name for fact in known}, self.policy.pack.facts
        return [name for name in self._by_rules(known).missing_fields if name not in names and not specs[name].verified]

    def _extract(self, reader: Reader, wanted: list[str]) -> Steps[tuple[list[KnownFact], list[str]]]:
        from askgate.modules.consultation import question
        from askgate.modules.extraction import ignored_claims

        conversation = self.state.conversation
        state = as_state(conversation, [self.policy.pack.facts[name] for name in wanted])
        try:
            with reader.metered(self.runner.meter):
                answer = yield question(reader, reader.extract, state, state.findings)
                claims, ignored = accept_claims(
                    self.policy.lexicon, conversation, wanted, answer.facts, reader.infers_facts
                )
        except Exception as error:
            return [], [f"The reader {describe_failure(error)}, so the facts are from code alone."]
        return claims, list(ignored_claims(ignored, set(wanted)))

    def _by_rules(self, known: Sequence[KnownFact]) -> Judgement:
        conversation = self.state.conversation
        pack, today, language = self.policy.pack, conversation.today, conversation.language
        scope, access, computed = self.request.scope, self.request.access, self.view.computed.facts
        judge = partial(judge_rules, pack, today=today, scope=scope, access=access, language=language, tool=self._tool)
        names = {fact.name for fact in computed} | self.view.computed.faults.keys()
        return reconciled([*computed, *(fact for fact in known if fact.name not in names)], judge)

    def _with_prose(self, by_rules: Judgement, clauses: Clauses) -> Steps[Judgement]:
        """Prose decides where no declared rule applies. Under `combine: all` it must allow what the rules allow."""
        pack, prose, conversation = self.policy.pack, self.policy.prose, self.state.conversation
        if pack.combines_all:
            is_due = by_rules.decision == "eligible"
        else:  # rules that were too tangled to decide may still apply
            is_due = by_rules.decision == "insufficient"
            is_due = is_due and not (by_rules.evidence or by_rules.missing_fields or by_rules.warnings)
        if prose is None or not is_due:
            return by_rules
        on, tool = version_date(pack, by_rules.facts, conversation.today), self._tool
        is_in_force = in_force(pack, on, self.request.scope, self.request.access)

        def allowed(clause: Clause) -> bool:
            return clause.is_for(tool) and is_in_force(clause)

        if pack.combines_all and tool and clauses == "retrieved":
            # A clause that the search missed would let the call run.
            clauses = "all" if sum(map(allowed, prose.clauses)) <= _MOST_READ_WHOLE else clauses
        by_prose = yield from prose.steps(
            conversation, by_rules.facts, allowed, self.reader, self.runner.meter, clauses
        )
        if by_prose.decision == "ineligible":
            cited = [each for each in prose.clauses if each.customer_text and each.id in by_prose.evidence]
            return in_the_words_of(cited, pack, by_prose)
        if pack.combines_all and not by_prose.retrieved and (tool or by_rules.evidence):
            return by_rules
        if pack.combines_all and by_prose.decision == "eligible":
            return by_prose.model_copy(update={"evidence": [*by_rules.evidence, *by_prose.evidence]})
        return by_prose
