"""Times a judgement by 1,000 declared rules with 50 unknown facts, for packs of several shapes."""

import random
from collections.abc import Callable
from datetime import date
from time import process_time
from typing import Any

from askgate.policy import KnownFact, judge_rules, load_pack

RULES = 1_000
UNKNOWN = 50
TYPES = ("boolean", "number", "string", "date")

Shape = tuple[dict[str, Any], list[dict[str, Any]]]  # facts and rules


def facts_of(*types: str) -> dict[str, Any]:
    return {f"f{number}": {"type": types[number % len(types)]} for number in range(UNKNOWN)}


def comparison(rng: random.Random, facts: dict[str, Any]) -> dict[str, Any]:
    name = rng.choice(list(facts))
    kind = facts[name]["type"]
    if kind == "date":
        others = [other for other in facts if facts[other]["type"] == "date" and other != name]
        return {"days_from": name, "to": rng.choice(others), "at_most": rng.randrange(90)}
    if kind == "number":
        return {"fact": name, rng.choice(["at_most", "at_least"]): rng.randrange(1_000)}
    return {"fact": name, "is": rng.random() < 0.5 if kind == "boolean" else rng.choice("abcdef")}


def at_random(*types: str) -> Callable[[random.Random], Shape]:
    def shape(rng: random.Random) -> Shape:
        facts = facts_of(*types)
        rules = [{key: [comparison(rng, facts) for _ in range(3)] for key in ("when", "require")} for _ in range(RULES)]
        return facts, rules

    return shape


def one_rule_per_product(rng: random.Random) -> Shape:
    facts = facts_of("boolean", "number")
    rules = [
        {"when": {"fact": "product", "is": f"p{number}"}, "require": [comparison(rng, facts) for _ in range(4)]}
        for number in range(RULES)
    ]
    return facts | {"product": {}}, rules


def all_forbid(rng: random.Random) -> Shape:
    facts, rules = at_random("boolean", "number")(rng)
    return facts, [{"require": False}] + [{"when": rule["when"], "require": False} for rule in rules[1:]]


SHAPES = {
    "one rule per product": (one_rule_per_product, {}),
    "the same, product known": (one_rule_per_product, {"product": "p7"}),
    "every rule forbids": (all_forbid, {}),
    "random booleans": (at_random("boolean"), {}),
    "random numbers": (at_random("number"), {}),
    "random day counts": (at_random("date"), {}),
    "random, all types": (at_random(*TYPES), {}),
}


def main() -> None:
    for name, (shape, given) in SHAPES.items():
        facts, rules = shape(random.Random(0))
        clauses = [{"id": f"R{number}", "rules": [rule]} for number, rule in enumerate(rules)]
        pack = load_pack({"facts": facts, "clauses": clauses})
        known = [KnownFact(name=fact, value=value, source="fact") for fact, value in given.items()]
        started = process_time()
        judgement = judge_rules(pack, known, today=date(2027, 1, 15))
        elapsed = process_time() - started
        outcome = f"{judgement.decision}, {len(judgement.missing_fields)} missing"
        print(f"{name:26}{1000 * elapsed:6.0f} ms  {'to a person' if judgement.warnings else outcome}")


if __name__ == "__main__":
    main()
