"""A program's support: a read is the agent's own work, and each write must be dictated or asked for."""

from collections.abc import Callable

from askgate.evidence.analysis import CallAnalysis
from askgate.evidence.argument import Argument
from askgate.evidence.features import Support
from askgate.evidence.grounding import in_facts
from askgate.evidence.programs.model import Command, Program
from askgate.evidence.proofs import Proof
from askgate.evidence.recognizers.programs import parse, text_of
from askgate.evidence.results import is_echo
from askgate.evidence.third_parties import in_prose
from askgate.evidence.weighing.dictation import dictation_of
from askgate.evidence.weighing.shell import check_folder, judge_command
from askgate.evidence.weighing.statements import judge_statement
from askgate.evidence.weighing.wishes import Unmet, Wishes, find_exact

_MOST_WRITES = 40


def weigh_program(
    analysis: CallAnalysis, argument: Argument, weigh: Callable[[Argument], Support | Proof]
) -> Support | Proof:
    text, allowed = text_of(argument, analysis.arguments), argument.field.hints.sources
    if (allowed is None or "fact" in allowed) and (fact := in_facts(analysis, argument)):
        return Support({"from_host": 1}, "fact", fact.path)
    if allowed is not None and "user" not in allowed:
        return weigh(argument)
    program, wishes = parse(argument.type, text), Wishes(analysis, argument)
    is_read = program.is_read or not (program.writes or analysis.definition.irreversible)
    if is_read and allowed is None:
        return _unsupported_identifier(wishes, program, weigh) or Support({"own_work": 1.3})
    try:
        if argument.type != "query" and (mention := dictation_of(wishes, argument.type, text)):
            feature = "said" if mention.doc.role == "user" else "accepted"
            return Support({feature: 1}, "user", mention.text.strip(), at=mention.doc.index)
        if not program.writes or len(program.writes) > _MOST_WRITES:
            return Proof("sources") if is_read else _unmet(analysis, argument, Unmet())
        quote = _judge_writes(wishes, program)
    except Unmet as doubt:
        return _unmet(analysis, argument, doubt)
    return _unsupported_identifier(wishes, program, weigh) or Support(
        {"derived": 1}, "user", quote, at=wishes.settled_at
    )


def _judge_writes(wishes: Wishes, program: Program) -> str:
    """The words that ask for the last of them. Raises Unmet unless all are asked for."""
    for folder in program.folders:
        check_folder(wishes, folder)
    quote = ""
    for write in program.writes:
        if not isinstance(write, Command):
            quote = judge_statement(wishes, write).quote
        elif mention := dictation_of(wishes, "shell", write.text):
            quote = mention.text.strip()
        else:
            quote = judge_command(wishes, write).quote
    return quote


def _unmet(analysis: CallAnalysis, argument: Argument, doubt: Unmet) -> Support | Proof:
    if doubt.feature in ("", "unrequested") and in_prose(analysis, argument):
        return Proof("third_party", "unverified")
    support = Support({})
    if doubt.feature:
        support.against(doubt.feature, 1, None, doubt.words)
    return support


def _unsupported_identifier(
    wishes: Wishes, program: Program, weigh: Callable[[Argument], Support | Proof]
) -> Proof | None:
    analysis, conversation = wishes.analysis, wishes.analysis.conversation
    for identifier in dict.fromkeys(program.identifiers):
        part = wishes.part(identifier)
        analysis.budget.spend(len(conversation.docs))
        given = (
            doc
            for doc in (*conversation.user, *conversation.system, *conversation.results)
            if find_exact(doc, identifier)
        )
        if any(doc.role != "tool" or not is_echo(analysis, part, doc) for doc in given):
            continue
        found = weigh(part)
        if isinstance(found, Proof) or found.source is None:
            return Proof("ungrounded", findable=True)
    return None
