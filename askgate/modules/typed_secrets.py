"""Keeps a secret that the user typed out of sight, though the call holds another or only a part of it."""

from collections.abc import Sequence

from askgate.gate import Slot
from askgate.inputs.masking import Secrets, texts_in
from askgate.modules.state import CheckState
from askgate.text.given_secrets import given_secrets, looks_like_password


class TypedSecrets:
    """Empty unless the call has a secret slot."""

    def __init__(self, state: CheckState) -> None:
        fields = [each.field for each in state.findings]
        docs = state.conversation.user if any(field.is_secret for field in fields) else ()
        in_the_open = set(texts_in([field.value for field in fields if not field.is_secret]))
        given = [(doc.text, doc.text[slice(*span)]) for doc in docs for span in given_secrets(doc)]
        self.messages = {message for message, secret in given if secret not in in_the_open}
        self.all = Secrets([secret for _, secret in given if secret not in in_the_open])

    @property
    def unmistakable(self) -> Secrets:
        """Those that can be masked anywhere, as they are no plain words."""
        return Secrets(list(filter(looks_like_password, self.all.values)))

    def quotable(self, quote: str | None) -> str | None:
        """Nothing of a message that gives a secret, since where that ends is a guess."""
        return None if quote and any(quote in message for message in self.messages) else quote

    def unquoted(self, slots: Sequence[Slot]) -> list[Slot]:
        return [slot.model_copy(update=self._shown(slot)) if self.messages else slot for slot in slots]

    def _shown(self, slot: Slot) -> dict[str, object]:
        is_piece = slot.suggested is not None and any(str(slot.suggested) in each for each in self.all.values)
        return {"quote": self.quotable(slot.quote), "suggested": None if is_piece else slot.suggested}
