"""A language model's summary of some messages. It is for the agent to read, and is never evidence."""

from collections.abc import Sequence

import dspy

from askgate.errors import AskgateError, InputError
from askgate.inputs.messages import Message
from askgate.modules.reader import ReaderFailed, describe_failure
from askgate.modules.readers.language_model import LanguageModelReader
from askgate.modules.state import Meter
from askgate.signatures.inputs import Turn
from askgate.signatures.summarise import Summarise


def summarise_with(model: object, messages: Sequence[Message]) -> str:
    try:
        reader = LanguageModelReader(model)
    except InputError:
        raise InputError(
            f'model is {model!r:.60}. Give a model name with its provider, such as "openai/gpt-4o-mini", or a dspy.LM.'
        ) from None
    turns = [Turn(role=m.role, text=m.text, tool=m.answers.name if m.answers else None) for m in messages if m.text]
    try:
        with reader.metered(Meter()):
            summary: str = dspy.Predict(Summarise)(conversation=turns).summary.strip()
        if not summary:
            raise ReaderFailed("gave an empty summary")
    except Exception as error:
        raise AskgateError(
            f"The model {describe_failure(error)}, so the thread is unchanged. "
            "Try again, or leave out model= to summarise by code alone."
        ) from None
    return summary
