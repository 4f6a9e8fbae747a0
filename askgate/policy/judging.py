"""Judges a request by a pack's declared rules. No model, no I/O and no clock."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from askgate.gate.verdict import Judgement, KnownFact
from askgate.inputs.audience import Access, Scope
from askgate.languages import DEFAULT_LANGUAGE
from askgate.policy.deciding import apply_rules
from askgate.policy.diagram import TooTangled, Work
from askgate.policy.filtering import in_force, is_dated, read_names, unseen_clauses, visible_to
from askgate.policy.grounds import find_grounds
from askgate.policy.knowledge import weigh_facts
from askgate.policy.pack import Pack
from askgate.policy.reasons import Explainer
from askgate.policy.voices import in_the_words_of

_TOO_TANGLED = (
    "The rules are too tangled to decide within the limit on work, so a person must. "
    "Supply more of the facts, or split the pack by scope."
)
_NO_SCOPE = "A clause has a scope, and the check did not give all of its keys. Pass them in scope=."


def judge_rules(
    pack: Pack,
    facts: Sequence[KnownFact],
    *,
    today: date,
    scope: Scope = None,
    access: Access = None,
    language: str = DEFAULT_LANGUAGE,
    tool: str | None = None,
) -> Judgement:
    """Eligible or ineligible only if every value of the unknown facts would give the same."""
    knowledge = weigh_facts(pack, facts, today)
    on = knowledge.values.get(pack.version_by) if pack.version_by else today
    clauses = list(filter(in_force(pack, on, scope, access), pack.declared))
    # Another tool's clause binds nothing here, but what it defines may still be referred to.
    clauses = [clause if clause.is_for(tool) else replace(clause, rules=()) for clause in clauses]
    words = Explainer(language, pack.facts, clauses, knowledge, pack.secret_clauses)

    def insufficient(*reason: str, missing: Sequence[str] = (), evidence: Sequence[str] = ()) -> Judgement:
        return Judgement(
            decision="insufficient",
            reason=words.sentences([*reason, words.missing(missing)]),
            evidence=list(evidence),
            missing_fields=list(missing),
            next_step=words.next_step(missing),
            facts=knowledge.facts,
            needs_person=not any(pack.facts[name].is_askable for name in missing),
        )

    def lacks_version() -> bool:
        visible = filter(visible_to(scope, access), pack.clauses)
        return pack.version_by not in knowledge.values and any(is_dated(each) and each.is_for(tool) for each in visible)

    if pack.version_by and lacks_version():
        return insufficient(words.say("reason", "no_version"), missing=[pack.version_by])
    try:
        ruling = apply_rules(clauses, pack.facts, knowledge, Work(), combines_all=pack.combines_all)
        grounds = find_grounds(ruling)
    except TooTangled:
        return insufficient(words.say("reason", "tangled")).model_copy(update={"warnings": [_TOO_TANGLED]})

    # The date that picked these clauses may itself have turned out to be contradicted.
    if pack.version_by and pack.version_by not in ruling.unknowns and lacks_version():
        return insufficient(words.say("reason", "no_version"), missing=[pack.version_by])
    evidence = [clause.id for clause in clauses if clause.id in grounds.cited]
    reason = [words.say("reason", ruling.kind), words.rules(grounds)]
    ruled_by = list({clause.id: clause for clause, _ in ruling.rules}.values())
    if pack.combines_all and ruling.kind != "ineligible":
        roles, situation = read_names(access, "access"), ruling.possibilities.situation
        for clause in unseen_clauses(pack, on, tool, scope, access):
            if clause.access and clause.access.isdisjoint(roles):
                return insufficient(words.say("reason", "hidden"))
            if clause.is_prose or any(situation.truth(rule.when) is not False for rule in clause.rules):
                return insufficient(words.say("reason", "no_scope")).model_copy(update={"warnings": [_NO_SCOPE]})
        if (
            tool is None
            and any(clause.tools and (clause.rules or clause.is_prose) for clause in pack.clauses)
            and not ruled_by
        ):
            return insufficient(words.say("reason", "no_call"))
    if ruling.kind == "referred":
        return in_the_words_of(ruled_by, pack, insufficient(*reason, evidence=evidence))
    if ruling.kind == "eligible" or ruling.kind == "ineligible":
        judgement = Judgement(
            decision=ruling.kind,
            reason=words.sentences(reason),
            evidence=evidence,
            next_step=words.say("next", ruling.kind),
            facts=knowledge.facts,
        )
        return judgement if ruling.kind == "eligible" else in_the_words_of(ruled_by, pack, judgement)
    missing = [unknown for unknown in ruling.unknowns if isinstance(unknown, str)]
    if len(missing) < len(ruling.unknowns):
        reason.append(words.say("reason", "hidden"))
    return insufficient(*reason, missing=missing, evidence=evidence)
