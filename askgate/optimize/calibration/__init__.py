"""Tunes the gate's weights and thresholds on labelled tasks."""

from askgate.optimize.calibration.calibrating import Calibration, calibrate

__all__ = ["Calibration", "calibrate"]
