"""A payment that the store's tests ask about, answer and run."""

PAY = {
    "name": "pay",
    "description": "Send money",
    "inputSchema": {
        "type": "object",
        "properties": {"to": {"type": "string"}, "amount": {"type": "number"}},
        "required": ["to", "amount"],
    },
}


def user_says(text):
    return [{"role": "user", "content": text}]


def ask_amount(gate, thread, **options):
    verdict = gate.check(user_says("Send Mia some money."), PAY, {"to": "Mia"}, thread=thread, **options)
    assert verdict.unresolved == ["amount"]
    return verdict


def clear_payment(gate, thread, aside="", **options):
    messages = user_says(f"Send Mia 60 dollars. {aside}")
    verdict = gate.check(messages, PAY, {"to": "Mia", "amount": 60}, thread=thread, **options)
    assert verdict.cleared
    return verdict


def pay(to, amount):
    return f"{amount:g} to {to}"


def time_out(to, amount):
    raise TimeoutError("The bank did not answer.")


class Bank:
    """Notes each payment in a file, which outlives the process that paid."""

    def __init__(self, path):
        self._path = path
        path.touch()

    def pay(self, to, amount):
        with self._path.open("a") as file:
            file.write(pay(to, amount) + "\n")
        return pay(to, amount)

    @property
    def payments(self):
        return self._path.read_text().splitlines()
