"""What a pack does without `combine: all` that its author may not expect."""

from collections.abc import Iterator, Sequence

from askgate.policy.pack import Clause, Pack

_MOST_NAMED = 3
_WAY_OUT = 'Add "combine: all" to {effect}, or "combine: agree" to keep it so.'


def surprises_in(pack: Pack) -> Iterator[str]:
    if restricted := [clause for clause in pack.clauses if clause.access and clause.rules]:
        yield (
            f'A clause with "access" does not bind a caller who may not see it, so their call may run: '
            f"{_named(restricted)}. {_WAY_OUT.format(effect='send such calls to a person')}"
        )
    prose = [clause for clause in pack.clauses if clause.is_prose]
    if prose and any(clause.rules for clause in pack.declared):
        yield (
            f"A prose clause is skipped whenever a declared rule applies: {_named(prose)}. "
            f"{_WAY_OUT.format(effect='judge both')}"
        )


def _named(clauses: Sequence[Clause]) -> str:
    more = f" and {len(clauses) - _MOST_NAMED:,} more" if len(clauses) > _MOST_NAMED else ""
    return ", ".join(f'"{clause.id}"' for clause in clauses[:_MOST_NAMED]) + more
