"""Reduced, ordered decision diagrams over variables with numbered values.

A function has exactly one diagram. So it is constant just when its diagram is a leaf, and depends on just the
variables that its diagram tests. Unlike the usual libraries, this one counts its steps and can give up.
"""

from collections.abc import Iterable, Mapping, Sequence

FALSE, TRUE = 0, 1
WORK_LIMIT = 200_000
_STEPS_PER_NODE = 6  # a node costs about as much as six of its runs
_LONGEST_PATH = 300  # keeps recursion inside Python's own limit
_BELOW_ALL = 1 << 60

Runs = tuple[tuple[int, int], ...]  # (end, child): the values from the previous end up to this one lead to child


class TooTangled(Exception):
    """The limit on work is spent."""


class Work:
    """Counts steps rather than time, so that the same input always gives the same judgement."""

    def __init__(self) -> None:
        self.left = WORK_LIMIT

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooTangled


class Diagrams:
    """A diagram is the number of its root. A variable is its level, and lower levels are tested first."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self._nodes: list[tuple[int, Runs]] = [(_BELOW_ALL, ()), (_BELOW_ALL, ())]
        self._numbers: dict[tuple[int, Runs], int] = {}
        self._joined: dict[tuple[int, int, int], int] = {}
        self._negated = {FALSE: TRUE, TRUE: FALSE}

    def node(self, level: int, runs: Iterable[tuple[int, int]]) -> int:
        merged: list[tuple[int, int]] = []
        start, steps = 0, _STEPS_PER_NODE
        for end, child in runs:
            steps += 1
            if end > start:
                if merged and merged[-1][1] == child:
                    merged.pop()
                merged.append((end, child))
                start = end
        self.work.spend(steps)
        if len(merged) == 1:
            return merged[0][1]
        node = (level, tuple(merged))
        number = self._numbers.setdefault(node, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
        return number

    def all_of(self, *diagrams: int) -> int:
        return self._fold(FALSE, diagrams)

    def any_of(self, *diagrams: int) -> int:
        return self._fold(TRUE, diagrams)

    def negate(self, diagram: int, depth: int = 0) -> int:
        if diagram not in self._negated:
            _check_depth(depth)
            level, runs = self._nodes[diagram]
            opposite = self.node(level, [(end, self.negate(child, depth + 1)) for end, child in runs])
            self._negated[diagram], self._negated[opposite] = opposite, diagram
        return self._negated[diagram]

    def fix(self, diagram: int, values: Mapping[int, int]) -> int:
        """`diagram` with the variables at these levels set to these values."""
        fixed = {FALSE: FALSE, TRUE: TRUE}
        for number in self._nodes_under(diagram):
            level, runs = self._nodes[number]
            if level in values:
                fixed[number] = fixed[next(child for end, child in runs if values[level] < end)]
            else:
                fixed[number] = self.node(level, [(end, fixed[child]) for end, child in runs])
        return fixed[diagram]

    def levels_tested(self, *diagrams: int) -> set[int]:
        return {self._nodes[number][0] for number in self._nodes_under(*diagrams)}

    def _nodes_under(self, *diagrams: int) -> list[int]:
        """Children first, since a node is always numbered after its children."""
        found = {FALSE, TRUE}
        waiting = list(diagrams)
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                waiting += [child for _, child in self._nodes[number][1]]
        self.work.spend(len(found))
        return sorted(found)[2:]

    def _fold(self, deciding: int, diagrams: Sequence[int]) -> int:
        if deciding in diagrams:
            return deciding
        # In pairs, since growing one diagram by a thousand small ones would be quadratic.
        while len(diagrams) > 1:
            pairs = zip(diagrams[::2], diagrams[1::2], strict=False)
            odd = diagrams[-1:] if len(diagrams) % 2 else ()
            diagrams = [*(self._join(deciding, first, second, 0) for first, second in pairs), *odd]
        return diagrams[0] if diagrams else TRUE - deciding

    def _join(self, deciding: int, first: int, second: int, depth: int) -> int:
        """`or` where TRUE is deciding, `and` where FALSE is."""
        if first > second:
            first, second = second, first
        if first <= TRUE or first == second:
            return deciding if first == deciding else second
        key = (deciding, first, second)
        if key in self._joined:
            return self._joined[key]
        _check_depth(depth)
        (left_level, left), (right_level, right) = self._nodes[first], self._nodes[second]
        if left_level < right_level:
            right = ((left[-1][0], second),)
        elif right_level < left_level:
            left = ((right[-1][0], first),)
        runs = []
        i = j = 0
        while i < len(left):
            (left_end, left_child), (right_end, right_child) = left[i], right[j]
            runs.append((min(left_end, right_end), self._join(deciding, left_child, right_child, depth + 1)))
            i += left_end <= right_end
            j += right_end <= left_end
        self._joined[key] = result = self.node(min(left_level, right_level), runs)
        return result


def _check_depth(depth: int) -> None:
    if depth > _LONGEST_PATH:
        raise TooTangled
