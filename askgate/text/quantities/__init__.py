"""Numbers, amounts, ordinals, dates, times and periods, as people type or say them."""

from askgate.text.quantities.moments import read_moment, today_in
from askgate.text.quantities.quantity import Quantity
from askgate.text.quantities.scanner import find_quantities
from askgate.text.quantities.units import convert, dimension, unit_named_in

__all__ = ["Quantity", "convert", "dimension", "find_quantities", "read_moment", "today_in", "unit_named_in"]
