"""The tools that work things out."""

from datetime import datetime

from wellread import calculation
from wellread.agent.tools.tool import Findings, Tool, Words, built_in, result
from wellread.core.settings import Settings
from wellread.text import writing


def calculation_tools(settings: Settings) -> list[Tool]:
    def calculate(expression: Words) -> Findings:
        """Do arithmetic, such as (120 - 15) * 4."""
        worked = calculation.calculate(expression)
        return result("calculate", worked.statement, worked.value)

    def convert_units(quantity: Words, to: Words) -> Findings:
        """Convert a quantity, such as 5 miles, to another unit."""
        worked = calculation.convert_units(quantity, to)
        return result("convert_units", worked.statement, worked.value)

    def dates(request: Words) -> Findings:
        """Work out dates and times, such as "90 days after 2025-03-01" or "15:00 London in Tokyo"."""
        worked = calculation.dates(request, datetime.now().astimezone())
        return result("dates", worked.statement, worked.value)

    def python(code: Words) -> Findings:
        """Run Python that prints its result. It has no files and no network."""
        worked = calculation.run_python(code, settings.python_seconds, settings.python_mb)
        said = writing.fence(worked.value) if "\n" in worked.value else f"The result is {worked.value}"
        return result("python", said, worked.value, writing.fence(code, "python"))

    return built_in("calculation", calculate, convert_units, dates, python)
