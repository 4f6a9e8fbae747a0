"""A pack: the facts that a policy speaks of, and its clauses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import cached_property
from typing import Any

from askgate.errors import InputError
from askgate.policy.conditions import Condition, Rule
from askgate.policy.values import READERS, FactType, brief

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

    @cached_property
    def declared(self) -> tuple[Clause, ...]:
        """The clauses that code evaluates."""
        return tuple(clause for clause in self.clauses if not clause.is_prose)

    def __repr__(self) -> str:
        # Without the clauses, so that a restricted one cannot reach a log.
        return f"<Pack {self.name!r}: {len(self.clauses)} clauses>"
