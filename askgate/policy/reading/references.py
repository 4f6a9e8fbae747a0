"""Checks that every {clause} leads to a definition, and that following them ends."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from askgate.errors import InputError, LimitExceeded
from askgate.policy.conditions import Condition, Reference, walk
from askgate.policy.pack import Clause
from askgate.policy.reading.shapes import at, suggest

MAX_DEFINITION_DEPTH = 100


def check_references(clauses: Mapping[str, Clause]) -> None:
    definitions = {clause.id: clause.defines for clause in clauses.values() if clause.defines is not None}
    for clause in clauses.values():
        if clause.is_prose:
            continue
        conditions = [part for rule in clause.rules for part in (rule.when, rule.require)]
        with at(_where(clause)):
            for target in _targets(*conditions, *filter(None, [clause.defines])):
                if target not in clauses:
                    raise InputError(f'it refers to "{target}", which is no clause. {suggest(target, definitions)}')
                if target not in definitions:
                    raise InputError(f'it refers to "{target}", which has no "defines". Add one to that clause.')
    try:
        order = list(TopologicalSorter({name: _targets(body) for name, body in definitions.items()}).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        where = _where(clauses[cycle[0]])
        raise InputError(f"{where}: references form a cycle, {' -> '.join(cycle)}. Remove one of them.") from None

    depths: dict[str, int] = {}
    for name in order:
        depths[name] = max(
            depth + (depths[part.clause] if isinstance(part, Reference) else 0)
            for part, depth in walk(definitions[name])
        )
        if depths[name] > MAX_DEFINITION_DEPTH:
            raise LimitExceeded(
                f"{_where(clauses[name])}: with the clauses that it refers to, past the limit of "
                f"{MAX_DEFINITION_DEPTH} levels of nesting. Shorten the chain of references."
            )


def _targets(*conditions: Condition) -> list[str]:
    return [part.clause for condition in conditions for part, _ in walk(condition) if isinstance(part, Reference)]


def _where(clause: Clause) -> str:
    return f'{clause.place}, clause "{clause.id}"'
