"""Checks how computed facts read one another."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from askgate.errors import InputError
from askgate.policy.pack import FactSpec


def in_computing_order(facts: Mapping[str, FactSpec]) -> dict[str, FactSpec]:
    """Each computed fact after those that it reads. One that reads a secret is secret too."""
    computed = {name: fact.compute for name, fact in facts.items() if fact.compute}
    reads = {name: expression.keys_of("facts") for name, expression in computed.items()}
    graph = {name: [key for key in keys if key in computed and key != name] for name, keys in reads.items()}
    try:
        order = [name for name in TopologicalSorter(graph).static_order() if name]
    except CycleError as error:
        raise InputError(f"computed facts form a cycle, {' -> '.join(error.args[1][::-1])}. Break it.") from None
    ordered = {name: fact for name, fact in facts.items() if name not in computed}
    secret = {name for name, fact in facts.items() if fact.secret}
    for name in order:
        if secret.intersection(reads[name]) or (secret and None in reads[name]):
            secret.add(name)
        ordered[name] = replace(facts[name], secret=name in secret)
    return ordered
