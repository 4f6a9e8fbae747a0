"""A calibration as tables, and as a page."""

from askgate.metrics.curves import Point
from askgate.metrics.pages import Table, render
from askgate.metrics.pages.tables import percent
from askgate.optimize.calibration.result import CalibrationData, HeldOut
from askgate.optimize.calibration.space import NAMES, THRESHOLDS, value_of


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
    rows = {}
    for name in NAMES:
        before, after = (f"{value_of(side.settings, name):g}" for side in sides.values())
        rows[name] = [before, "not identified" if name in calibration.unidentified else after]
    if calibration.refitted:
        rows["scorer"] = ["as given", "refitted"]
    return Table("Settings", list(sides), rows)


def curve_table(calibration: CalibrationData) -> Table:
    """For a terminal: every point, with the thresholds that differ along the curve."""
    curve = calibration.curve
    varied = [name for name in THRESHOLDS if len({value_of(point.settings, name) for point in curve}) > 1]
    rows = {
        str(number): [
            percent(point.caught),
            percent(point.passed),
            *(f"{value_of(point.settings, name):g}" for name in varied),
        ]
        for number, point in enumerate(curve, 1)
    }
    return Table("The curve on those tasks", ["caught", "passed", *(name.replace("_", " ") for name in varied)], rows)


def _sides(calibration: CalibrationData) -> dict[str, HeldOut]:
    return {"before": calibration.before, "after" if calibration.beaten else "not taken": calibration.after}
