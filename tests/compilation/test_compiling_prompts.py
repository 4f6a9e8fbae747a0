import dspy
import pytest
from classroom import ADVICE, PACK, PAINT, SHINY, TASKS, annotate_tasks, bluffer, expert, extract_tasks, pupil, reply
from dspy.clients.base_lm import GLOBAL_HISTORY
from dspy.utils.dummies import DummyLM
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate import AskgateError, Gate, InputError, compile_program, evaluate
from askgate.optimize.compilation import optimisers
from askgate.testing import ScriptedModel

OPTIMIZERS = ["bootstrap", "mipro", "gepa"]


@pytest.mark.parametrize("signature", TASKS)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_each_optimiser_improves_each_signature(optimizer, signature):
    model, tasks, policy = pupil(), TASKS[signature](), PACK if signature == "judge" else None
    result = compile_program(Gate(model, policy=policy), tasks, optimizer=optimizer, signatures=signature, max_calls=90)
    assert result.better
    assert result.before.score.value < result.after.score.value == 1
    assert result.after.correct.low < 1
    assert len(model.prompts) == result.calls_made <= result.calls_planned <= 90
    assert list(result.program.signatures) == [signature]
    assert not evaluate(Gate(model, policy=policy, program=result), tasks, retrieved_only=True).failures


def test_by_default_every_signature_that_the_tasks_reach_gets_demos():
    tasks = [task for make in TASKS.values() for task in make()]
    result = compile_program(Gate(pupil(), policy=PACK), tasks, teacher=expert())
    assert {name: len(prompt.demos) for name, prompt in result.program.signatures.items()} == dict.fromkeys(TASKS, 4)


def test_the_plan_is_stated_before_any_call():
    model, seen = pupil(), []
    result = compile_program(Gate(model), annotate_tasks(), announce=lambda plan: seen.append((plan, model.prompts)))
    assert seen == [(result.plan, [])]


def test_only_the_plan_is_printed(capsys):
    result = compile_program(Gate(pupil()), annotate_tasks(), optimizer="mipro", max_calls=40)
    assert capsys.readouterr() == ("", f"{result.plan}\n")


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.sampled_from(OPTIMIZERS), st.integers(0, 70), st.integers(0, 9), st.sampled_from([pupil, bluffer]))
def test_a_cap_is_kept_or_refused_before_any_call(optimizer, cap, seed, make):
    model, teacher = make(), make()
    try:
        options = {"optimizer": optimizer, "max_calls": cap, "seed": seed, "teacher": teacher}
        result = compile_program(Gate(model), extract_tasks(), **options)
    except InputError as error:
        assert "too small" in str(error)
        assert model.prompts == teacher.prompts == []
    else:
        assert len(model.prompts) + len(teacher.prompts) == result.calls_made <= result.calls_planned <= cap


def test_tasks_that_do_not_reach_the_signature_cost_nothing_and_are_not_scored():
    model = pupil()
    result = compile_program(Gate(model), annotate_tasks() + extract_tasks()[:6], signatures=["extract"])
    assert result.plan.not_reached == 12
    assert result.plan.train + result.after.correct.total == 6
    assert not any("ochre" in prompt for prompt in model.prompts)


def test_an_answer_that_code_ignored_is_no_demo_although_the_verdict_was_right():
    tasks = [
        task | {"messages": task["messages"].replace(SHINY, "hurry"), "label": {"ask": True, "unstated": ["glossy"]}}
        for task in annotate_tasks()
    ]
    result = compile_program(Gate(bluffer()), tasks)
    assert result.before.correct.value == 1
    assert result.before.verified.value == 0
    assert result.program.signatures["annotate"].demos == []
    assert not result.better
    assert "not better" in str(result)


def test_gepa_reflects_on_what_code_threw_out_and_the_reader_never_sees_a_label():
    model, teacher = pupil(), expert()
    result = compile_program(Gate(model), annotate_tasks(), optimizer="gepa", teacher=teacher)
    assert "claim about glossy does not follow from the evidence" in teacher.prompts[0]
    assert "let the call run" in teacher.prompts[0]
    assert not any("let the call run" in prompt or '"ask"' in prompt for prompt in model.prompts)
    assert result.program.signatures["annotate"].instructions == ADVICE


@pytest.mark.parametrize("answer", ["I would rather not.", TimeoutError(), {"verdict": "fine"}])
def test_a_model_that_fails_throughout_is_an_error(answer):
    with pytest.raises(AskgateError, match="failed throughout"):
        compile_program(Gate(ScriptedModel(answer=lambda _: answer)), annotate_tasks())


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_teacher_that_fails_throughout_is_an_error(optimizer):
    with pytest.raises(AskgateError, match=r"model that writes .* failed throughout"):
        compile_program(Gate(bluffer()), annotate_tasks(), optimizer=optimizer, teacher=ScriptedModel())


def test_a_metric_that_fails_throughout_is_an_error(monkeypatch):
    monkeypatch.setattr("askgate.optimize.compilation.compiler.grade", lambda *_: 1 / 0)
    with pytest.raises(AskgateError, match=r"metric failed .*ZeroDivisionError"):
        compile_program(Gate(pupil()), annotate_tasks())


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_metric_that_fails_only_inside_the_optimiser_is_an_error_too(optimizer, monkeypatch):
    monkeypatch.setattr(optimisers, "verified", lambda *_: 1 / 0)
    with pytest.raises(AskgateError, match=r"metric .*failed .*ZeroDivisionError"):
        compile_program(Gate(pupil()), annotate_tasks(), optimizer=optimizer)


def test_answers_in_form_but_beside_the_point_score_nothing_and_gepa_can_mend_them():
    model = ScriptedModel(
        answer=lambda texts: reply(texts, careful=True) if ADVICE in texts[0] else {"annotations": []}
    )
    result = compile_program(Gate(model), annotate_tasks(), optimizer="gepa", teacher=expert())
    assert (result.before.score.value, result.after.score.value) == (0, 1)
    assert "In 4 of 4 calls, the model said nothing about the slots" in result.warnings[0]


def test_a_model_that_fails_now_and_then_is_a_warning():
    model = ScriptedModel(TimeoutError(), answer=lambda messages: reply(messages, careful=True))
    assert "failed 1 of 4 times: it timed out" in compile_program(Gate(model), annotate_tasks()).warnings[0]


def test_a_teacher_can_show_the_form_to_a_model_that_never_kept_it():
    model = ScriptedModel(answer=lambda messages: reply(messages, careful=True) if len(messages) > 2 else "Sure!")
    result = compile_program(Gate(model), annotate_tasks(), teacher=expert())
    assert (result.before.score.value, result.after.score.value) == (0, 1)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_gate_is_unchanged_and_dspy_keeps_nothing(optimizer, tmp_path):
    gate = Gate(pupil(), store=tmp_path / "store.db")
    tasks = [task | {"thread": f"t{number // 2}"} for number, task in enumerate(annotate_tasks()[:6])]
    kept = len(GLOBAL_HISTORY), len(dspy.settings.trace)
    compile_program(gate, tasks, optimizer=optimizer, teacher=expert(), max_calls=30)
    assert (len(GLOBAL_HISTORY), len(dspy.settings.trace)) == kept
    assert gate.check(f"Teal, and {SHINY}.", PAINT, {"glossy": True}).action == "ask"
    assert not (tmp_path / "store.db").exists() or b"mirror" not in (tmp_path / "store.db").read_bytes()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_same_seed_gives_the_same_result(optimizer):
    first, second = (compile_program(Gate(pupil()), annotate_tasks(), optimizer=optimizer, max_calls=40) for _ in "ab")
    assert first.model_dump_json() == second.model_dump_json()


def test_dspys_own_dummy_model_can_be_compiled():
    model = DummyLM({SHINY: {"annotations": [{"path": "glossy", "quote": SHINY, "support": "stated"}]}})
    result = compile_program(Gate(model), annotate_tasks())
    assert (result.before.score.value, result.after.score.value, result.calls_made) == (1, 1, 12)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_optimiser_is_given_the_gates_own_pipeline(optimizer, monkeypatch):
    kind = getattr(dspy, {"bootstrap": "BootstrapFewShot", "mipro": "MIPROv2", "gepa": "GEPA"}[optimizer])
    gate, seen, compile_ = Gate(pupil()), [], kind.compile

    def spying(self, student, **options):
        seen.append((type(student), [name for name, _ in student.named_predictors()]))
        return compile_(self, student, **options)

    monkeypatch.setattr(kind, "compile", spying)
    assert compile_program(gate, annotate_tasks(), optimizer=optimizer, max_calls=40).better
    assert seen == [(type(gate.pipeline), ["reader.annotate"])]


def test_demos_that_make_the_model_worse_are_reported_and_not_kept():
    model = ScriptedModel(answer=lambda texts: reply(texts, careful=len(texts) == 2))
    result = compile_program(Gate(model), annotate_tasks())
    assert (result.before.score.value, result.after.score.value, result.better) == (1, 0, False)
    assert not evaluate(Gate(model, program=result), annotate_tasks()).failures


def test_a_task_in_a_thread_is_read_with_the_threads_earlier_messages():
    tasks = []
    for number, task in enumerate(annotate_tasks()):
        later = [{"role": "user", "content": f"Show me that now. ({number})", "id": "2"}]
        earlier = [{"role": "user", "content": task["messages"], "id": "1"}]
        tasks += [task | {"thread": f"t{number}", "messages": said} for said in (earlier, later)]
    model = expert()
    assert compile_program(Gate(model), tasks).before.score.value == 1
    assert any("Show me that now." in prompt for prompt in model.prompts)
    assert all(SHINY in prompt for prompt in model.prompts)


def test_the_pipeline_follows_the_hosts_hints_as_a_check_does():
    gate = Gate(hints={"tools": {"preview_paint": {"confirm": True}}})
    call = ("Show my wall, and make it glossy.", PAINT, {"glossy": True})
    assert gate.pipeline(*call).verdict.unresolved == gate.check(*call).unresolved == ["$action"]


def test_compiling_one_signature_keeps_what_the_gates_program_had_for_another():
    first = compile_program(Gate(pupil()), extract_tasks(), signatures="extract")
    second = compile_program(Gate(pupil(), program=first), annotate_tasks())
    assert list(second.program.signatures) == ["extract", "annotate"]
    assert second.program.signatures["extract"] == first.program.signatures["extract"]


def test_a_bad_task_is_listed_and_the_rest_are_used():
    result = compile_program(Gate(pupil()), [*annotate_tasks(), {"id": "bare", "messages": "Hello"}])
    assert [bad.task for bad in result.errors] == ["bare"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"optimizer": "simba"}, "bootstrap, mipro, gepa"),
        ({"signatures": ["summarise"]}, "extract, annotate, judge"),
        ({"signatures": "judge"}, "No task reaches judge"),
        ({"holdout": 1.0}, "holdout"),
        ({"max_calls": "many"}, "max_calls"),
        ({"max_calls": 2}, "at least 3"),
        ({"seed": -1}, "seed"),
        ({"teacher": 4}, "teacher"),
    ],
)
def test_a_bad_option_is_refused_before_any_call(options, message):
    model = pupil()
    with pytest.raises(InputError, match=message):
        compile_program(Gate(model), annotate_tasks(), **options)
    assert model.prompts == []


def test_compiling_needs_a_language_model():
    with pytest.raises(InputError, match="needs a language model"):
        compile_program(Gate(), annotate_tasks())
