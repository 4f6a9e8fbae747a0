"""Whole conversations with a simulated user: the gate beside three simpler ways of asking."""

from askgate.metrics.simulation.report import Simulation
from askgate.metrics.simulation.running import simulate

__all__ = ["Simulation", "simulate"]
