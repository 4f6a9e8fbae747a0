"""Random small packs, judged by askgate and by trying every value of the unknown facts."""

import itertools
import random
from datetime import date, timedelta

import pytest

from askgate.policy import KnownFact, judge_rules, load_pack

TODAY = date(2027, 1, 15)


def days(low, high):
    return [TODAY + timedelta(offset) for offset in range(low, high + 1)]


# For each fact: its declaration, the values that packs and hosts use, and a range that holds every other case.
FACTS = {
    "flag": ({"type": "boolean"}, [False, True], [False, True]),
    "photo": ({"type": "boolean", "curable": True}, [False, True], [False, True]),
    "form": ({"type": "boolean", "curable": True}, [False, True], [False, True]),
    "tier": ({"options": ["a", "b", "c"]}, list("abc"), list("abc")),
    "town": ({}, ["x", "y"], ["x", "y", "z"]),
    "sum": ({"type": "number"}, [0, 1, 2], [half / 2 for half in range(-1, 6)]),
    "fee": ({"type": "number", "curable": True}, [0, 1, 2], [half / 2 for half in range(-1, 6)]),
    "start": ({"type": "date"}, days(0, 2), days(-10, 12)),
    "end": ({"type": "date"}, days(0, 2), days(-10, 12)),
    "paid": ({"type": "date"}, days(0, 2), days(-10, 12)),
}
DATES = ("start", "end", "paid")


def random_condition(rng, names, references, depth=2):
    roll = rng.random()
    if depth and roll < 0.45:
        parts = [random_condition(rng, names, references, depth - 1) for _ in range(rng.randint(1, 3))]
        return rng.choice([parts, {"any": parts}, {"all": parts}, {"not": parts[0]}])
    if roll > 0.95:
        return rng.random() < 0.5
    if roll > 0.85 and references:
        return {"clause": rng.choice(references)}
    name = rng.choice(names)
    spec, usual, _ = FACTS[name]
    bound = rng.choice(["at_most", "at_least"])
    others = [other for other in names if other in DATES and other != name]
    if name in DATES and others and rng.random() < 0.8:
        return {"days_from": name, "to": rng.choice(others), bound: rng.randint(0, 2)}
    if spec.get("type") in ("number", "date") and rng.random() < 0.7:
        return {"fact": name, bound: rng.choice(usual)}
    return rng.choice([{"fact": name, "is": rng.choice(usual)}, {"fact": name, "in": rng.sample(usual, 2)}])


def holds(condition, world, definitions):
    if isinstance(condition, bool):
        return condition
    if isinstance(condition, list):
        return all(holds(part, world, definitions) for part in condition)
    if "all" in condition:
        return holds(condition["all"], world, definitions)
    if "any" in condition:
        return any(holds(part, world, definitions) for part in condition["any"])
    if "not" in condition:
        return not holds(condition["not"], world, definitions)
    if "clause" in condition:
        name = condition["clause"]
        return world[name] if name in world else holds(definitions[name], world, definitions)
    value = (
        world[condition["fact"]]
        if "fact" in condition
        else (world[condition["to"]] - world[condition["days_from"]]).days
    )
    if "is" in condition or "in" in condition:
        return value in condition.get("in", [condition.get("is")])
    return condition.get("at_least", value) <= value <= condition.get("at_most", value)


def brute_force(rules, definitions, names, known):
    """The decision, and the unknown facts on which it depends."""
    ranges = {name: FACTS[name][2] for name in names} | {"secret": [False, True]}

    def outcome(world):
        said = {holds(rule["require"], world, definitions) for rule in rules if holds(rule["when"], world, definitions)}
        return "insufficient" if len(said) != 1 else "eligible" if said.pop() else "ineligible"

    def worlds(fixed):
        choices = [[fixed[name]] if name in fixed else values for name, values in ranges.items()]
        return [dict(zip(ranges, values, strict=True)) for values in itertools.product(*choices)]

    curable = {name: value for name, value in known.items() if FACTS[name][0].get("curable")}
    lasting = {name: value for name, value in known.items() if name not in curable}
    cured = [w for w in (worlds(lasting) if curable else []) if outcome(w) == "eligible" != outcome(w | curable)]
    for name, value in curable.items():
        if all(outcome(world | {name: value}) == "eligible" for world in cured):
            lasting[name] = value

    outcomes = {tuple(world.values()): outcome(world) for world in worlds(lasting)}
    seen = set(outcomes.values())
    matter = set()
    for index, name in enumerate(names):
        rests = {(values[:index] + values[index + 1 :], result) for values, result in outcomes.items()}
        if len(rests) > len({rest for rest, _ in rests}):
            matter.add(name)
    return seen.pop() if len(seen) == 1 else "insufficient", matter


def compare(seed, pool, size):
    rng = random.Random(seed)
    names = rng.sample(pool, size)
    definitions = {"open": random_condition(rng, names, ["secret"], 1)}
    references = ["open", "open", "secret"]
    rules = [
        {
            "when": rng.random() < 0.3 or random_condition(rng, names, references, 1),
            "require": random_condition(rng, names, references),
        }
        for _ in range(rng.randint(1, 3))
    ]
    clauses = [{"id": f"R{number}", "rules": [rule]} for number, rule in enumerate(rules)]
    clauses += [{"id": "open", "defines": definitions["open"]}, {"id": "secret", "defines": True, "access": "staff"}]
    pack = load_pack({"facts": {name: FACTS[name][0] for name in names}, "clauses": clauses})
    known = {name: rng.choice(FACTS[name][1]) for name in names if rng.random() < 0.5}
    # Known dates are equal, since a negative count between two of them is a contradiction, tested elsewhere.
    known |= {name: TODAY for name in known if name in DATES}

    facts = [KnownFact(name=name, value=value, source="fact") for name, value in known.items()]
    judgement = judge_rules(pack, facts, today=TODAY)
    assert (judgement.decision, set(judgement.missing_fields)) == brute_force(rules, definitions, names, known), seed
    assert not judgement.warnings
    assert "secret" not in judgement.model_dump_json()
    assert judgement.evidence or judgement.decision == "insufficient"
    return judgement.decision


@pytest.mark.parametrize(
    ("pool", "size", "packs"),
    [
        (["flag", "photo", "form", "tier", "town", "sum", "fee"], 4, 400),
        (["start", "end", "photo"], 3, 80),
        (list(DATES), 3, 20),
    ],
    ids=["plain facts", "two dates", "three dates"],
)
def test_the_decision_and_the_missing_facts_are_those_of_trying_every_value(pool, size, packs):
    decisions = {compare(seed, pool, size) for seed in range(packs)}
    assert len(decisions) > 1
