"""Tunes the gate's weights and thresholds on labelled tasks."""

from askgate.optimize.calibration.calibrating import calibrate
from askgate.optimize.calibration.result import Calibration

__all__ = ["Calibration", "calibrate"]
