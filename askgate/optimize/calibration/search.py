"""From a starting point to the least loss, and from there to the centre of the settings that do as well."""

from dataclasses import dataclass

import numpy as np

from askgate.optimize.calibration.grid import Grid
from askgate.optimize.calibration.lines import TIE, lines_through, profile
from askgate.optimize.calibration.objective import Objective
from askgate.optimize.calibration.space import Floats

_PATIENCE = 2  # rounds without gain: moving to the middle of a flat stretch often opens a way down
_WALK_ROUNDS = 250


@dataclass(frozen=True)
class Search:
    grid: Grid
    objective: Objective

    def loss(self, vector: Floats) -> float:
        return float(self.objective.loss(self.grid.counts(vector)))

    def descend(self, vector: Floats) -> Floats:
        """Takes the best value of one setting after another, until none gains."""
        least, idle = self.loss(vector), 0
        while idle < _PATIENCE:
            for line in lines_through(self.grid):
                vector = np.array(line.at(vector, profile(self.grid, self.objective, vector, line).best()))
            loss = self.loss(vector)
            least, idle = (loss, 0) if loss < least - TIE else (least, idle + 1)
        return vector

    def centre(self, best: Floats, seed: int) -> Floats:
        """The mean of a random walk (Gibbs sampling) among the settings that the tasks cannot tell from the best.

        Many settings fit the same tasks, and those in the middle are likeliest to fit the next ones.
        """
        random = np.random.default_rng(seed)
        temperature = self.objective.temperature(self.grid.counts(best))
        vector, visited = best, []
        for _ in range(_WALK_ROUNDS):
            for line in lines_through(self.grid):
                value = profile(self.grid, self.objective, vector, line).draw(temperature, random)
                vector = np.array(line.at(vector, value))
            visited.append(vector)
        mean = np.mean(visited, axis=0)
        # The region may be bent or in pieces, with its mean outside it.
        typical = np.median([self.loss(each) for each in visited]) + TIE
        nearest_first = sorted([mean, *visited], key=lambda each: float(np.linalg.norm(each - mean)))
        return next(each for each in nearest_first if self.loss(each) <= typical)
