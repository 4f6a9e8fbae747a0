"""A calibration as tables, and as a page."""

from askgate.gate import Settings
from askgate.metrics.curves import Point
from askgate.metrics.pages import Table, render
from askgate.optimize.calibration.result import CalibrationData, HeldOut
from askgate.optimize.calibration.space import KINDS, NAMES, THRESHOLDS


def calibration_page(calibration: CalibrationData) -> str:
    sides = list(_sides(calibration).items())
    chosen_last = sides if calibration.beaten else sides[::-1]
    return render(
        "askgate calibration",
        calibration.conclusion,
        [scores_table(calibration), settings_table(calibration)],
        scope=f"the {calibration.held_out_tasks:,} held-out tasks",
        curve=calibration.curve,
        marked={
            name: Point(caught=side.caught.value, passed=side.passed.value, settings=side.settings)
            for name, side in chosen_last
            if side.caught and side.passed
        },
        failures=calibration.failures,
        errors=calibration.errors,
        warnings=calibration.warnings,
    )


def scores_table(calibration: CalibrationData) -> Table:
    rows = {
        name: [
            side.caught,
            side.passed,
            side.exact_action,
            f"{side.cost.value:.2f} ({side.cost.low:.2f}-{side.cost.high:.2f})",
        ]
        for name, side in _sides(calibration).items()
    }
    caption = f"On the {calibration.held_out_tasks:,} held-out tasks"
    return Table(caption, ["caught", "passed", "exact action", "cost per task"], rows)


def settings_table(calibration: CalibrationData) -> Table:
    sides = _sides(calibration)
    values = [_values(side.settings) for side in sides.values()]
    rows = {
        name: [before, "not identified" if name in calibration.unidentified else after]
        for name, before, after in zip(NAMES, *values, strict=True)
    }
    return Table("Settings", list(sides), rows)


def _sides(calibration: CalibrationData) -> dict[str, HeldOut]:
    return {"before": calibration.before, "after" if calibration.beaten else "not taken": calibration.after}


def _values(settings: Settings) -> list[str]:
    values = [*(settings.weights[kind] for kind in KINDS), *(getattr(settings, name) for name in THRESHOLDS.values())]
    return [f"{value:g}" for value in values]
