"""The two questions that a check may put to a reader, each with code's check of the answer."""

from dataclasses import replace
from typing import Any

from askgate.evidence.consent import agreed_to
from askgate.evidence.finding import ActionFinding, Finding
from askgate.evidence.other_languages import OTHER_LANGUAGE
from askgate.gate import ACTION_PATH, Settings
from askgate.modules.annotation import accept_annotations
from askgate.modules.extraction import accept_facts
from askgate.modules.jobs import Job, Steps, prediction
from askgate.modules.open_request import accept_details
from askgate.modules.reader import Reader, describe_failure
from askgate.modules.reader_inputs import signature_inputs, to_extract
from askgate.modules.rechecks import after_rechecks
from askgate.modules.state import CheckState, Meter
from askgate.modules.threshold_shift import ThresholdShift


def consulting(reader: Reader, state: CheckState, settings: Settings, meter: Meter) -> Steps[CheckState]:
    """The state once the reader has been heard. Where it fails, even halfway, code's own with a warning."""
    state = replace(state, threshold_shift=ThresholdShift(settings.reader_threshold))
    heard = after_rechecks(state)
    try:
        if heard.tool is None:
            with reader.metered(meter):
                return accept_details(heard, (yield question(reader, reader.annotate, heard, [])).annotations)
        irreversible = heard.tool.irreversible
        if wanted := to_extract(heard, reader):
            state, heard = (replace(each, was_extracted=True) for each in (state, heard))
            with reader.metered(meter):
                answer = yield question(reader, reader.extract, heard, wanted)
                heard = accept_facts(heard, reader, wanted, answer.facts)
        secret = {each.field.path for each in heard.findings if each.field.is_secret}  # it would see only a mask
        paths, review = reader.to_annotate(heard) - secret, irreversible and settings.review_irreversible
        review = review or heard.action.rule == OTHER_LANGUAGE  # code may have passed a value that was taken back
        if not (paths or review):
            return heard
        asked = [each for each in heard.findings if review or each.field.path in paths]
        asked = [each for each in asked if each.field.path not in secret]
        action = irreversible or ACTION_PATH in paths
        with reader.metered(meter):
            answer = yield question(reader, reader.annotate, heard, asked, action=action)
            return accept_annotations(heard, reader, asked, action, answer.annotations)
    except Exception as error:
        state = _held_for_consent(state) if settings.hold_unreviewed else state
        return state.warned([f"The reader {describe_failure(error)}, so this verdict is from code alone."])


def _held_for_consent(state: CheckState) -> CheckState:
    """An irreversible call that no reader has seen needs the user's yes instead."""
    if state.tool is None or not state.tool.irreversible or state.action.doubt:
        return state
    if consent := agreed_to(state.conversation, state.tool, state.findings):
        return replace(state, action=ActionFinding(rule="accepted", quote=consent))
    return replace(state, action=ActionFinding("unsupported", 0.0, "unreviewed"))


def question(reader: Reader, module: Any, state: CheckState, findings: list[Finding], *, action: bool = False) -> Job:
    """What one of the reader's modules predicts about these slots."""
    inputs = state.secrets.mask(signature_inputs(state, findings, action=action))
    return prediction(module, inputs | reader.beside_inputs(state))
