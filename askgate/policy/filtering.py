"""Which clauses count for a caller on a date. The others reach no model and no output."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from enum import Enum

from askgate.errors import InputError
from askgate.gate.verdict import KnownFact
from askgate.inputs.audience import Access, Scope
from askgate.policy.conditions import is_within
from askgate.policy.knowledge import weigh_facts
from askgate.policy.pack import Clause, Pack
from askgate.policy.values import brief, read_string


def version_date(pack: Pack, facts: Sequence[KnownFact], today: date) -> date | None:
    """The date that picks the version: the `version_by` fact, else today. None if it has to be asked for."""
    if pack.version_by is None:
        return today
    on: date | None = weigh_facts(pack, facts, today).values.get(pack.version_by)
    return on


def in_force(pack: Pack, on: date | None, scope: Scope = None, access: Access = None) -> Callable[[Clause], bool]:
    """A test for the clauses of `pack`. With no date, only the undated ones pass."""
    is_visible = visible_to(scope, access)

    def is_in_force(clause: Clause) -> bool:
        if is_dated(clause) and (on is None or not is_within(on, clause.valid_from, clause.valid_to)):
            return False
        return is_visible(clause)

    return is_in_force


def visible_to(scope: Scope, access: Access) -> Callable[[Clause], bool]:
    """A test that the caller matches every key of a clause's scope, and has one of its roles."""
    places, roles = read_scope(scope), read_names(access, "access")

    def is_visible(clause: Clause) -> bool:
        if clause.access and clause.access.isdisjoint(roles):
            return False
        return not clause.scope or not any(names.isdisjoint(places.get(key, ())) for key, names in clause.scope.items())

    return is_visible


def unseen_clauses(pack: Pack, on: date | None, tool: str | None, scope: Scope, access: Access) -> list[Clause]:
    """Those that may bind this call, though the caller lacks their role, or did not give a key of their scope."""
    places, is_visible = read_scope(scope), visible_to(scope, access)

    def may_bind(clause: Clause) -> bool:
        is_elsewhere = any(places.get(key) and names.isdisjoint(places[key]) for key, names in clause.scope.items())
        is_current = on is None or is_within(on, clause.valid_from, clause.valid_to)
        return bool(clause.rules or clause.is_prose) and clause.is_for(tool) and is_current and not is_elsewhere

    return [clause for clause in pack.clauses if not is_visible(clause) and may_bind(clause)]


def is_dated(clause: Clause) -> bool:
    return clause.valid_from is not None or clause.valid_to is not None


def read_scope(scope: object) -> dict[str, frozenset[str]]:
    if scope is None:
        return {}
    if not isinstance(scope, Mapping):
        raise InputError(f'scope is {brief(scope)}. Give a mapping, such as {{"region": "north"}}.')
    return {str(key): read_names(names, f"scope {brief(key)}") for key, names in scope.items()}


def read_names(names: object, what: str) -> frozenset[str]:
    """One name or several, as text, so that branch 12 and branch "12" are the same."""
    if names is None:
        return frozenset()
    several = names if isinstance(names, list | tuple | set | frozenset) else [names]
    try:
        return frozenset(read_string(name.value if isinstance(name, Enum) else name) for name in several)
    except InputError:
        raise InputError(f"{what} is {brief(names)}. Give a name or a list of names.") from None
