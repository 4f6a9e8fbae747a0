"""A pack: the facts that a policy speaks of, and its clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, Any

from askgate.errors import InputError
from askgate.policy.conditions import Condition, Reference, Rule, facts_of, walk
from askgate.policy.values import READERS, FactType, brief

if TYPE_CHECKING:
    from askgate.policy.expressions import Expression

NOW = "now"


@dataclass(frozen=True)
class FactSpec:
    """A declared fact. `options` maps each value to the phrases that mean it; `default` is a value or "now"."""

    name: str
    type: FactType = "string"
    description: str = ""
    translations: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[Any, tuple[str, ...]] = field(default_factory=dict)
    curable: bool = False
    verified: bool = False
    default: Any = None
    compute: "Expression | None" = None
    secret: bool = False

    @property
    def defaults_to_now(self) -> bool:
        return self.type == "date" and self.default == NOW

    @property
    def is_askable(self) -> bool:
        """Whether the user's word can settle it."""
        return not self.verified and not self.defaults_to_now

    def describe(self, language: str) -> str:
        return self.translations.get(language) or self.description or self.name.replace("_", " ")

    def read(self, value: object) -> Any:
        """`value` as this fact's date, bool, number or str. Raises InputError if it cannot be one."""
        value = value.value if isinstance(value, Enum) else value
        try:
            typed = READERS[self.type](value)
        except InputError as error:
            problem = str(error)
        else:
            if not self.options or self.type == "boolean" or typed in self.options:
                return typed
            value = typed if self.type == "string" else value
            problem = f"{brief(value)} is not one of its options. Use one of: {self._some_options()}."
        if isinstance(value, str) and (phrase := value.strip().casefold()) in self._meanings:
            return self._meanings[phrase]
        if self.secret:
            problem = "its value is not among its options." if self.options else f"its value is no {self.type}."
            problem += " It is secret, so it is not shown."
        raise InputError(f'fact "{self.name}": {problem}')

    def _some_options(self) -> str:
        return ", ".join(map(str, list(self.options)[:20])) + (", …" if len(self.options) > 20 else "")

    @cached_property
    def _meanings(self) -> dict[str, Any]:
        phrases = {phrase.casefold(): value for value, phrases in self.options.items() for phrase in phrases}
        return phrases | {str(value).casefold(): value for value in self.options}


@dataclass(frozen=True, slots=True)
class Clause:
    """One clause. `place` is its file and line; `scope` maps each key to the values that it covers."""

    id: str
    title: str = ""
    text: str = ""
    place: str = ""
    valid_from: date | None = None
    valid_to: date | None = None
    scope: Mapping[str, frozenset[str]] = field(default_factory=dict)
    access: frozenset[str] = frozenset()
    rules: tuple[Rule, ...] = ()
    defines: Condition | None = None
    tools: frozenset[str] = frozenset()
    customer_text: str = ""

    def is_for(self, tool: str | None) -> bool:
        return not self.tools or tool in self.tools

    @property
    def is_prose(self) -> bool:
        return not self.rules and self.defines is None


@dataclass(frozen=True, repr=False)
class Pack:
    """A checked policy. Make one with `load_pack`."""

    name: str
    tools: tuple[str, ...] = ()
    version_by: str | None = None
    facts: Mapping[str, FactSpec] = field(default_factory=dict)
    clauses: tuple[Clause, ...] = ()
    combines_all: bool = False  # every rule that applies must hold

    @cached_property
    def declared(self) -> tuple[Clause, ...]:
        """The clauses that code evaluates."""
        return tuple(clause for clause in self.clauses if not clause.is_prose)

    @cached_property
    def secret_facts(self) -> frozenset[str]:
        return frozenset(name for name, fact in self.facts.items() if fact.secret)

    @cached_property
    def secret_clauses(self) -> frozenset[str]:
        """The ids of those that rest on a secret fact, which their words or their name could give away."""
        clauses = self.declared if self.secret_facts else ()
        return frozenset(each.id for each in clauses if self.secret_facts & self.facts_behind([each]))

    def reads(self, variable: str) -> set[str | None]:
        """The entries of a variable that its expressions read. None is any."""
        return {key for fact in self.facts.values() if fact.compute for key in fact.compute.keys_of(variable)}

    def computed_for(self, tool: str | None) -> list[FactSpec]:
        """The computed facts that may bear on a call of this tool, each after those that it reads."""
        if not any(fact.compute for fact in self.facts.values()):
            return []
        if tool not in self._computed:
            needed: set[str | None] = {self.version_by}
            needed |= self.facts_behind([each for each in self.declared if each.is_for(tool)])
            has_prose = any(each.is_prose and each.is_for(tool) for each in self.clauses)
            chosen = []
            for fact in reversed(list(self.facts.values())):
                if fact.compute and (has_prose or fact.name in needed):
                    chosen.append(fact)
                    needed.update(keys if None not in (keys := fact.compute.keys_of("facts")) else self.facts)
            self._computed[tool] = chosen[::-1]
        return self._computed[tool]

    def facts_behind(self, clauses: Sequence[Clause]) -> set[str]:
        """The facts that the clauses compare, themselves or through definitions."""
        waiting = [part for each in clauses for rule in each.rules for part in (rule.when, rule.require)]
        waiting += [self._definitions[each.id] for each in clauses if each.id in self._definitions]
        names, followed = set[str](), set[str]()
        while waiting:
            for part, _ in walk(waiting.pop()):
                names.update(facts_of(part))
                if isinstance(part, Reference) and part.clause not in followed:
                    followed.add(part.clause)
                    waiting.append(self._definitions[part.clause])
        return names

    @cached_property
    def _definitions(self) -> dict[str, Condition]:
        return {clause.id: clause.defines for clause in self.declared if clause.defines is not None}

    @cached_property
    def _computed(self) -> dict[str | None, list[FactSpec]]:
        return {}

    def __repr__(self) -> str:
        # Without the clauses, so that a restricted one cannot reach a log.
        return f"<Pack {self.name!r}: {len(self.clauses)} clauses>"
