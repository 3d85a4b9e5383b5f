"""Arithmetic, dates, units and Python. The rules are for English."""

from wellread.calculation.arithmetic import calculate
from wellread.calculation.conversion import convert_units
from wellread.calculation.date_requests import dates
from wellread.calculation.recognition import recognise
from wellread.calculation.sandbox import run_python
from wellread.calculation.units import is_unit, quantities_in, quantity_to_convert
from wellread.calculation.worked import Worked

__all__ = [
    "Worked",
    "calculate",
    "convert_units",
    "dates",
    "is_unit",
    "quantities_in",
    "quantity_to_convert",
    "recognise",
    "run_python",
]
