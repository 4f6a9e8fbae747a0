"""The secrets that a thread holds, for masking what is read out of the store."""

from sqlalchemy import Connection

from askgate.gate.secret_slots import secrets_in_slots
from askgate.inputs.masking import Secrets
from askgate.memory.calls.ledger import answers_in, entries
from askgate.modules.secrecy import secrets_in_call


def secrets_of_thread(connection: Connection, thread_key: int) -> Secrets:
    found = Secrets([each.answer.value for each in answers_in(connection, thread_key) if each.answer.secret])
    for entry in entries(connection, thread_key):
        call = entry.proposal
        found |= Secrets(call.secrets) | secrets_in_call(call.tool, call.arguments, call.facts)
        found |= secrets_in_slots(entry.verdict.slots if entry.verdict else [])
    return found
