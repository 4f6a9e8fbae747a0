"""Puts a ruling into the user's language, with the working."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from askgate.gate.wording import printable, shorten, wording_for
from askgate.languages import DEFAULT_LANGUAGE, load
from askgate.policy.conditions import Comparison, Days, OneOf, is_within
from askgate.policy.grounds import Grounds, RuleGrounds
from askgate.policy.knowledge import Knowledge
from askgate.policy.pack import Clause, FactSpec

_MOST_ITEMS = 10


class Explainer:
    """Speaks only of `clauses`, those in force, and of no secret fact or clause. It never repeats a message."""

    def __init__(
        self,
        language: str,
        facts: Mapping[str, FactSpec],
        clauses: Sequence[Clause],
        knowledge: Knowledge,
        secret_clauses: Collection[str] = (),
    ) -> None:
        self.wording = wording_for(language)
        languages = load("policy")
        self.phrases = languages.get(self.wording.language, languages[DEFAULT_LANGUAGE])
        self.facts = facts
        self.titles = {clause.id: clause.title for clause in clauses}
        self.knowledge = knowledge
        self.secret_clauses = secret_clauses

    def say(self, section: str, phrase: str, **blanks: object) -> str:
        template: str = self.phrases[section][phrase]
        return template.format(**blanks)

    def sentences(self, sentences: Iterable[str]) -> str:
        return self.say("words", "space").join(filter(None, sentences))

    def listed(self, items: Iterable[str], separator: str = "semicolon") -> str:
        shown = list(dict.fromkeys(items))
        if len(shown) > _MOST_ITEMS:
            shown[_MOST_ITEMS:] = [self.say("words", "more", count=len(shown) - _MOST_ITEMS)]
        return self.say("words", separator).join(shown)

    def rules(self, grounds: Grounds) -> str:
        more = self.say("rule", "more", count=grounds.unexplained) if grounds.unexplained else ""
        return self.sentences([*dict.fromkeys(map(self._rule, grounds.workings)), more])

    def missing(self, names: Sequence[str]) -> str:
        names = [name for name in names if not self.facts[name].secret]
        return self.say("reason", "missing", facts=self.listed(map(self._doubt, names))) if names else ""

    def next_step(self, names: Sequence[str]) -> str:
        """Asks the user for what they can supply. The rest is for a person."""
        names = [name for name in names if not self.facts[name].secret]
        askable = [name for name in names if self.facts[name].is_askable]
        if not askable:
            checks = self.listed(map(self._name, names))
            return self.say("next", "check", facts=checks) if names else self.say("next", "person")
        to_cure = [self._name(name) for name in askable if self.knowledge.doubts.get(name) == "curable"]
        to_tell = [self._with_choices(name) for name in askable if self.knowledge.doubts.get(name) != "curable"]
        steps = (("tell", to_tell), ("cure", to_cure))
        return self.sentences(self.say("next", step, facts=self.listed(items)) for step, items in steps if items)

    def _rule(self, rule: RuleGrounds) -> str:
        if rule.clause in self.secret_clauses:
            return ""
        clause, title = printable(rule.clause), printable(shorten(self.titles[rule.clause]))
        label = self.say("words", "titled", id=clause, title=title) if title else clause
        subject = self.say("rule", "certain" if rule.is_certain else "possible", clause=label)
        if rule.choosers and rule.is_certain:
            subject += self.say("words", "aside", text=self.listed(map(self._test, rule.choosers)))
        outcome = {True: "met", False: "unmet", None: "open"}[rule.is_met]
        if rule.is_met is not None and rule.tests:
            working = self.listed(map(self._test, rule.tests))
            return self.say("rule", f"{outcome}_because", subject=subject, working=working)
        return self.say("rule", outcome, subject=subject)

    def _test(self, test: Comparison) -> str:
        values = self.knowledge.values
        if isinstance(test, Days):
            start, end = values[test.start], values[test.end]
            count = (end - start).days
            phrase, limit = _bound(count, test.at_least, test.at_most)
            text = self.say("days", phrase, count=count, limit=limit, start=start, end=end, fact=self._name(test.start))
            return self._marked(text, test.start, test.end)
        name, value = self._name(test.fact), values[test.fact]
        if isinstance(test, OneOf):
            text = self.say("words", "entry", fact=name, value=self._value(test.fact, value))
        else:
            phrase, limit = _bound(value, test.at_least, test.at_most)
            text = self.say(self.facts[test.fact].type, phrase, fact=name, value=value, limit=limit)
        return self._marked(text, test.fact)

    def _marked(self, text: str, *names: str) -> str:
        return text if self.knowledge.claims.isdisjoint(names) else self.say("words", "claimed", text=text)

    def _doubt(self, name: str) -> str:
        if (doubt := self.knowledge.doubts.get(name)) is None:
            return self._name(name)
        values = self.listed((self._value(name, value) for value in self.knowledge.given.get(name, [])), "slash")
        return self.say("doubt", doubt, fact=self._name(name), values=values)

    def _with_choices(self, name: str) -> str:
        fact = self.facts[name]
        choices = [True, False] if fact.type == "boolean" else list(fact.options)
        if not 1 < len(choices) <= _MOST_ITEMS:
            return self._name(name)
        either = self.wording.either([self._value(name, choice) for choice in choices])
        return self._name(name) + self.say("words", "aside", text=either)

    def _name(self, name: str) -> str:
        return printable(shorten(self.facts[name].describe(self.wording.language)))

    def _value(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            return self.wording.show(value)
        if not (options := self.facts[name].options):
            return self.wording.quote(value)
        phrases = [value.replace("_", " "), *options[value]]
        return printable(next(filter(self.wording.grammar["native"].match, phrases), phrases[0]))


def _bound(value: Any, at_least: Any, at_most: Any) -> tuple[str, Any]:
    """The bound worth naming: the one that is broken, else the upper one."""
    if not is_within(value, at_least, None):
        return "under", at_least
    if at_most is None:
        return "reached", at_least
    return "within" if value <= at_most else "over", at_most
