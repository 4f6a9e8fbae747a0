"""Gathers the facts that a pack needs, cheapest source first, and judges by its rules before its prose."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from askgate.errors import InputError
from askgate.inputs.audience import Access, Scope
from askgate.modules.facts.arguments import against_facts, argument_facts, with_pack_phrases
from askgate.modules.facts.claims import read_claims
from askgate.modules.facts.lexicon import Lexicon
from askgate.modules.facts.reading import accept_claims, as_state, read_free_text
from askgate.modules.facts.records import host_facts, result_facts
from askgate.modules.jobs import Steps
from askgate.modules.lookups.runner import LookupRunner
from askgate.modules.reader import Reader, describe_failure
from askgate.modules.request import Request
from askgate.modules.state import CheckState, Clauses
from askgate.policy import Judgement, KnownFact, Pack, in_force, judge_rules, version_date
from askgate.policy.accounts import reconciled


class Policy:
    """A pack, with what is prepared once for all its judgements."""

    def __init__(self, pack: Pack) -> None:
        # Imported late, here and below: a gate without a policy never pays for retrieval or DSPy's signatures.
        from askgate.modules.prose import ProseJudge

        self.pack = pack
        self.lexicon = Lexicon(pack)
        self.prose = ProseJudge(pack) if len(pack.declared) < len(pack.clauses) else None

    def supporting(self, state: CheckState) -> CheckState:
        """The state with the arguments that the pack's phrases support."""
        return with_pack_phrases(self.pack, self.lexicon, state)

    def applying(
        self, state: CheckState, request: Request, reader: Reader | None, runner: LookupRunner
    ) -> Steps[CheckState]:
        """The state with its judgement, and with a doubt on each argument that a fact contradicts."""
        judgement = yield from self.judging(state, request, reader, runner, "retrieved")
        return replace(against_facts(self.pack, state, judgement.facts).warned(judgement.warnings), judgement=judgement)

    def judging(
        self, state: CheckState, request: Request, reader: Reader | None, runner: LookupRunner, clauses: Clauses
    ) -> Steps[Judgement]:
        """The judgement, with the lookups' warnings and what the check has used so far."""
        return PolicyEvaluation(self, state, reader, runner, request.scope, request.access).steps(clauses)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # optimisers copy programs, and nothing here changes


@dataclass(slots=True)
class PolicyEvaluation:
    """Applies a pack to a check's facts and returns the judgement."""

    policy: Policy
    state: CheckState
    reader: Reader | None
    runner: LookupRunner
    scope: Scope
    access: Access

    def steps(self, clauses: Clauses) -> Steps[Judgement]:
        settled, guessed = argument_facts(self.policy.pack, self.state)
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
        if judgement.decision == "insufficient" and not (judgement.evidence or judgement.missing_fields):
            judgement = yield from self._by_prose(judgement, known, clauses)
        warnings = [*self.runner.warnings, *warnings, *unreadable, *judgement.warnings]
        return judgement.model_copy(update={"warnings": warnings, "usage": self.runner.meter.usage()})

    def _stated(self, arguments: list[KnownFact]) -> list[KnownFact]:
        """What code finds in the host's facts, the tools' results, the call and the user's words."""
        pack, lexicon, conversation = self.policy.pack, self.policy.lexicon, self.state.conversation
        records = host_facts(pack, conversation.facts) + result_facts(pack, lexicon, conversation, self.state.arguments)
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
            if spec := self.policy.pack.facts.get(name):
                later = read_claims(lexicon, conversation.with_messages(conversation.messages[given.after :]))
                standing = [claim for claim in later if claim.name == name]
                with suppress(InputError):  # an argument's value that is no such fact is held back as invalid
                    value, quote = spec.read(given.answer.value), given.answer.quote
                    standing = standing or [KnownFact(name=name, value=value, source="user", quote=quote, claim=True)]
                claims = [claim for claim in claims if claim.name != name] + standing
        return claims

    def _look_up(self, stated: Sequence[KnownFact]) -> Steps[None]:
        """A fact that a lookup provides is still open while it rests on the user's word alone."""
        runner = self.runner
        firm = [fact for fact in stated if not (fact.claim and fact.name in runner.provided)]
        on_record = {fact.name for fact in stated if fact.source in ("fact", "tool")}
        while runner.waiting:
            missing = self._by_rules([*self._looked_up()[0], *firm]).missing_fields
            if not (yield from runner.fetch([name for name in missing if name not in on_record], self.state)):
                return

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
        judge = partial(judge_rules, pack, today=today, scope=self.scope, access=self.access, language=language)
        return reconciled(known, judge)

    def _by_prose(self, by_rules: Judgement, known: Sequence[KnownFact], clauses: Clauses) -> Steps[Judgement]:
        """Where no declared rule applies. Rules that were too tangled to decide may still apply."""
        pack, prose, conversation = self.policy.pack, self.policy.prose, self.state.conversation
        if prose is None or by_rules.warnings:
            return by_rules
        allowed = in_force(pack, version_date(pack, known, conversation.today), self.scope, self.access)
        return (yield from prose.steps(conversation, by_rules.facts, allowed, self.reader, self.runner.meter, clauses))
