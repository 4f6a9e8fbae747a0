"""Whether a call repeats one that has run, and whether the user wants it all the same."""

from dataclasses import replace

from askgate.evidence.consent import agreed_again, asks_again
from askgate.modules.call_identity import CallIdentity
from askgate.modules.conclusion import as_it_would_run
from askgate.modules.digests import digest
from askgate.modules.state import CheckState


def identity_of(state: CheckState) -> CallIdentity:
    return CallIdentity.of(state.tool, as_it_would_run(state), state.findings)


def with_consent(state: CheckState) -> CheckState:
    """Marks a call that has run before in its thread, and finds the user's consent to running it now."""
    recalled = state.recalled
    if not (recalled.runs or recalled.recent or recalled.consents):
        return state
    identity, tool = identity_of(state), state.tool
    runs = [run.after for run in recalled.runs if run.call.is_same(identity)]
    if tool and tool.irreversible:
        runs += [after for run, after in recalled.recent if run.is_nearly(identity)]
    if runs and tool and tool.irreversible:
        later = state.conversation.with_messages(recalled.said[max(runs) :])
        consent = agreed_again(later, tool, state.findings)
        if consent is None and not tool.confirm:
            consent = asks_again(later, tool, state.findings)
        state = replace(state, is_repeat=True, consent=consent)
    arguments = digest(as_it_would_run(state))
    given = (each for each in reversed(recalled.consents) if each.runs == len(runs))
    answer = next((each.answer for each in given if digest(each.answer.value) == arguments), None)
    return replace(state, consent=answer.quote) if answer else state
