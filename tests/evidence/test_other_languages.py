"""Words in a language with no folder: code proves what it can, and a person or a reader settles the rest."""

import pytest
from evidence_stories import CANCEL, NOW, PAY, agent, assert_clears, assert_held, check, field, slot, tool
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import Gate
from askgate.testing import ScriptedModel
from askgate.text.identification import identify, is_readable

FOREIGN = [
    *("Envía 60 euros a Mia", "Annule la commande A-17", "Overweis bitte 60 an Mia", "Paga 60 a Mia, grazie"),
    *("Stuur Mia 60 euro", "Wyślij 60 zł do Mii", "Mia'ya 60 lira gönder", "Kirim 60 ribu ke Mia", "Não cancele"),
    *("Skicka 60 kronor till Mia", "Lähetä Mialle 60 euroa", "Chuyển 60 đô cho Mia", "NO CANCELES EL PEDIDO"),
    *(
        "Tafadhali tuma shilingi sitini kwa Mia",
        "Отправь Мии 60",
        "Miaに60ドル送って",
        "注文A-17を取消",
        "미아에게 보내줘",
    ),
    *("أرسل 60 إلى Mia", "Schick Mia 1.250 Euro.", "no, mejor 60", "Nicht löschen!", "supprime le fichier a.pdf"),
]
READABLE = [
    *("ok", "A-1004", "mia@example.com", "60", "👍", "Los Angeles", "José Núñez", "São Paulo", "Jürgen Müller"),
    *(
        "plz snd mia 60 dolars",
        "cancle ordr 4471",
        "tranfer 50 to jose",
        "refund 4471 asap",
        "rm tmp logs",
        "pay juan 20",
    ),
    *("book casa del sol 7pm", "table at La Petite Maison", "flight rio de janeiro friday", "kubectl rollout undo api"),
    *("Play Despacito by Luis Fonsi", "Pay François Lefèvre €60", "one café au lait please", "order chile con carne"),
    *('Text Ana "llego tarde, no me esperes"', "Translate спасибо into English", "git rebase origin main", "Carlos 60"),
    *(
        "给Mia转60元",
        "把 report.pdf 发给 Anna",
        "帮我订一张去东京的票，住在さくら酒店附近，谢谢，越快越好，不要太贵的",
        "yep thx",
    ),
    *(
        "nvm",
        "I don't care",
        "resched mtg tmrw 3pm",
        "las vegas",
        "san jose",
        "el paso",
        "pad thai x2",
        "Set Δt to 5",
        "de la cruz",
    ),
    *("Add Kraftwerk Autobahn", "email hans re: invoice", "schedual meting wensday", "venmo priya 40"),
]


@pytest.mark.parametrize("text", FOREIGN)
def test_another_language_is_noticed(text):
    assert not is_readable(identify(text))


@pytest.mark.parametrize("text", READABLE)
def test_terse_misspelt_and_name_heavy_words_are_not_taken_for_foreign(text):
    assert is_readable(identify(text))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(max_size=700))
def test_any_text_has_a_language_or_none(text):
    language = identify(text)
    assert language is None or language.isalpha()


def test_a_correction_that_code_cannot_read_does_not_clear():
    verdict = check("Envía 80 dólares a Mia. Perdón, mejor 60.", PAY, to="Mia", amount=80)
    assert_held(verdict, "$action")
    assert slot(verdict, "$action").rule == "other_language"
    assert "no folder" in verdict.warnings[0]
    assert "80" in verdict.prompt


def test_nothing_is_suggested():
    verdict = check("Envía $60 a Mia, por favor", PAY, to="Mia", amount=80)
    assert_held(verdict, "amount")
    assert all(each.suggested is None for each in verdict.slots)


def test_japanese_is_asked_in_english():
    assert check("注文A-17を取り消してください", CANCEL, order_id="A-17").questions[0].text.startswith("I want")


def test_a_run_of_bare_replies_does_not_hide_the_language():
    turns = ["No canceles el pedido A-17", *[agent("Un momento."), "ok"] * 8]
    assert_held(check(turns, CANCEL, order_id="A-17"), "$action")


def test_a_read_runs_with_a_warning_but_not_on_an_invented_identifier():
    look = tool("get_order", "Get an order", {"order_id": field("string", "The order's id")})
    verdict = check("¿Dónde está el pedido A-17?", look, order_id="A-17")
    assert verdict.cleared
    assert verdict.warnings
    assert slot(check("¿Dónde está el pedido A-17?", look, order_id="A-18"), "order_id").rule == "ungrounded"


@pytest.mark.parametrize(("reply", "clears"), [("yes", True), ("Sí.", True), ("はい", True), ("non", False)])
def test_a_yes_to_the_agents_question_confirms(reply, clears):
    turns = ["Cancela el pedido A-17", agent("¿Cancelo el pedido A-17?"), reply]
    assert check(turns, CANCEL, order_id="A-17").cleared == clears


@pytest.mark.parametrize("request_", ["Envía 60 dólares a Mia", "Envía sesenta dólares a Mia"])
@pytest.mark.parametrize("reply", ["yes", "sí"])
def test_one_yes_to_the_prompt_clears_the_call(request_, reply):
    gate, call, said = Gate(), {"to": "Mia", "amount": 60}, [{"role": "user", "content": request_}]
    assert_clears(gate.answer(gate.check(said, PAY, call).id, {"$action": reply}))
    asked = gate.check(said, PAY, call, thread="t")
    assert_clears(gate.check([*said, agent(asked.prompt), {"role": "user", "content": reply}], PAY, call, thread="t"))


def _read(words, amount, quote):
    notes = [("to", "Mia"), ("amount", quote), ("$action", "Envía")]
    model = ScriptedModel({"annotations": [{"path": p, "support": "stated", "quote": q} for p, q in notes]})
    return Gate(model).check([{"role": "user", "content": words}], PAY, {"to": "Mia", "amount": amount}, now=NOW)


def test_a_reader_may_settle_a_number_in_words():
    assert_clears(_read("Envía sesenta dólares a Mia", 60, "sesenta dólares"))


def test_a_reader_may_not_overrule_a_figure():
    assert_held(_read("Envía 80 dólares a Mia", 60, "80 dólares"), "amount")
