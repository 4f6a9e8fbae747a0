"""How a speaker holds a value, given what the tool does: "keep it" rules a file out of a deletion, not of a copy."""

from askgate.evidence.argument import Argument
from askgate.evidence.specs import ToolSpec
from askgate.text.doc import Assertion, Doc, Mention
from askgate.text.scopes import Scope
from askgate.text.terms import character_terms, count_words, group, is_unspaced, listed, term_list, terms


def assertion_of(argument: Argument, mention: Mention) -> Assertion:
    if mention.assertion is None:
        mention.assertion = _read(argument, mention)
    return mention.assertion


def forbids(tool: ToolSpec, doc: Doc, scope: Scope) -> bool:
    """A "don't" rules out the objects of the tool's own verb or of a general one, up to the next verb."""
    words = doc.folded[slice(*scope.words)]
    if doc.folded[scope.cue.start : scope.cue.end] in listed("ceases") and (
        tool.removes or not words.strip().partition(" ")[0].endswith(listed("ongoing"))
    ):
        return False  # "stop sending" forbids; "stop the server" asks for something
    if is_unspaced(words):
        is_general = not character_terms(words.strip()[:3]).isdisjoint(group("handles"))
        return count_words(words) <= 1 or ((is_general or tool.is_named_in(words)) and count_words(words) <= 5)
    if words.strip().partition(" ")[0].endswith(listed("participle")) and doc.has_tag("absent", *scope.cue[:2]):
        return not terms(words).isdisjoint(tool.verbs)  # "never used it" tells of the past
    said, verbs = term_list(words), tool.verbs | group("handles")
    if not verbs.isdisjoint(said[:2]):
        return verbs.isdisjoint(said[2:])
    return len(said) <= 1 and (group("acts") | group("removes")).isdisjoint(said)


def _read(argument: Argument, mention: Mention) -> Assertion:
    doc, tool = mention.doc, argument.tool
    scopes = doc.scopes(mention.start, mention.end)
    if scopes:
        against = [scope for scope in scopes if _rules_out(argument, mention, scope)]
        # "Don't skip the lawn" asks for it.
        is_undone = len(against) == 2 and "prohibited" in against[0].category and against[1].cue.end <= mention.start
        if against and not (is_undone and against[1].category != "prohibited"):
            return "negated"
    if tool.changes_things and doc.is_inquiry(mention.start):
        return "questioned"
    for scope in scopes:
        if scope.category == "example" and doc.role != "user":
            return "hypothetical"
        if _is_background(argument, mention, scope):
            return "past"
    return "affirmed"


def _rules_out(argument: Argument, mention: Mention, scope: Scope) -> bool:
    doc, tool, spec, cue = mention.doc, argument.tool, argument.spec, scope.cue
    if spec.name_terms & group("avoids") or "negative" in spec.named:
        return False  # the field lists what the user does not want
    if terms(doc.folded[cue.start : cue.end]) & (tool.verbs | tool.name_terms) and scope.category != "prohibited":
        return False  # for a tool that skips, "skip" rules nothing out
    if spec.role and spec.role in cue.tags and not tool.removes:
        return False  # "instead of Mia" gives the one who is replaced
    follows = cue.start >= mention.end
    if scope.category == "prohibited":
        return forbids(tool, doc, scope)
    if "particle" in cue.tags and scope.category == "removed":
        return argument.in_list and not tool.removes  # "take $5 off" and "take the bins out" ask for something
    if scope.category == "removed":
        return not tool.removes and (tool.changes_things or not follows)
    if scope.category == "spared":
        spares = (
            tool.removes
            or (follows and "kept" in cue.tags and tool.changes_things)
            or (argument.in_list and doc.corrects())
        )
        return spares and not tool.is_named_in(doc.folded[slice(*scope.words)])
    if scope.category == "faulted":
        # A faulty thing may be what the request is about; a faulty day or amount is ruled out.
        is_a_remark = doc.previous is not None and len(doc.clauses()) == 1 and not tool.removes
        return tool.changes_things and (argument.family != "text" or (is_a_remark and argument.type == "name"))
    if scope.category != "negated":
        return False
    if follows:
        is_denied = "denies" in cue.tags and scope.words[0] == mention.end
        rest = doc.folded[cue.end : doc.clause(cue.start, cue.end)[1]]
        return not is_denied or (
            tool.changes_things and (tool.is_named_in(rest) or (argument.in_list and not tool.removes))
        )
    if "excludes" not in cue.tags:
        # "no 60" opens a correction, "no onions" rules them out.
        is_adjacent = not doc.folded[slice(*scope.words)].strip(" -")
        return is_adjacent and argument.type in ("name", "label") and (cue.start > 0 or mention.text.islower())
    between = terms(doc.folded[slice(*scope.words)]) - spec.terms - tool.terms - group("handles")
    is_an_attribute = len(between) == 1 and between.isdisjoint(group("acts") | group("removes"))
    return not between or is_an_attribute or not doc.tags_in(*scope.words).isdisjoint(("and", "or"))


def _is_background(argument: Argument, mention: Mention, scope: Scope) -> bool:
    """Whether the value is only recalled, reported or given as a limit."""
    doc, spec, cue = mention.doc, argument.spec, scope.cue
    if scope.category == "faulted":
        return True
    if scope.category == "past":
        is_wanted = "former" in cue.tags and (spec.role == "from" or "current" in spec.sorts)
        return not (is_wanted or "same" in doc.tags)
    is_payment = spec.dimension == "money" and not spec.is_limit
    is_own_word = not spec.terms.isdisjoint(terms(doc.folded[cue.start : cue.end]))
    return scope.category == "limit" and is_payment and not is_own_word and "entire" not in doc.tags - cue.tags
