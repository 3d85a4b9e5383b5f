"""Runs a model's Python in pydantic-monty: another process, with no files, network or environment."""

from typing import TYPE_CHECKING

from wellread.calculation.worked import Worked
from wellread.core.errors import ToolError, WrongArguments

if TYPE_CHECKING:
    from pydantic_monty import MontyRuntimeError, ResourceLimits

LONGEST_OUTPUT = 2000  # characters
LONGEST_CODE = 20_000  # characters

_MOST_PRINTED = 1 << 20  # bytes, which the memory limit does not count
_GRACE = 2.0  # seconds for the worker to stop by itself before it is killed
_MODULES = "math, statistics, decimal, datetime, re, json and csv"


def run_python(code: str, seconds: float, megabytes: int) -> Worked:
    """What the code printed, then the value of its last expression."""
    import pydantic_monty as monty

    if len(code) > LONGEST_CODE:
        raise WrongArguments(f"The code has {len(code):,} characters: keep it under {LONGEST_CODE:,}.")
    limits: ResourceLimits = {
        "max_feed_duration_secs": seconds,
        "max_total_sleep_secs": seconds,
        "max_memory": megabytes << 20,
    }
    printed = monty.CollectString(_MOST_PRINTED)
    try:
        with (
            monty.Monty(max_processes=1, request_timeout=seconds + _GRACE) as pool,
            pool.checkout(limits=limits) as session,
        ):
            last = session.feed_run(_unfenced(code), print_callback=printed)
            # Written out inside the limits: a list that holds another twice, 60 deep, is small until then.
            if last is not None:
                show = f"f'{{last}}'[:{LONGEST_OUTPUT + 1}]"
                last = session.feed_run(show, inputs={"last": last}, print_callback=printed)
    except monty.MontySyntaxError as error:
        raise WrongArguments(f"The code is not valid Python ({_line(error)}): correct it.") from None
    except monty.MontyRuntimeError as error:
        raise ToolError(_explained(error, seconds, megabytes)) from None
    except monty.MontyError as error:
        raise ToolError(f"The code was stopped ({_line(error)}): make it do less.") from None
    except OSError as error:
        raise ToolError(f"Python cannot be started ({_line(error)}): reinstall pydantic-monty.") from None
    output = "\n".join(filter(None, (printed.output.rstrip(), last))).strip("\n")
    if not output.strip():
        raise WrongArguments("The code gave no output: print the result.")
    if len(output) > LONGEST_OUTPUT:
        output = f"{output[:LONGEST_OUTPUT]}… (clipped to the first {LONGEST_OUTPUT:,} characters)"
    return Worked(output, output)


def _unfenced(code: str) -> str:
    """Small models wrap it as they would in an answer."""
    from textwrap import dedent

    if code.lstrip().startswith("```"):
        code = code.strip().partition("\n")[2].removesuffix("```")
    return dedent(code)


def _explained(error: "MontyRuntimeError", seconds: float, megabytes: int) -> str:
    match error.exception():
        case TimeoutError():
            return f"The code ran for over {seconds:g} seconds: make it do less."
        case MemoryError():
            return f"The code needed over {megabytes} MB, or printed over 1 MB: make it keep and print less."
        case ImportError():
            advice = f"use only modules such as {_MODULES}"
        case OSError():
            advice = "there are no files or network here, so put the data in the code"
        case _:
            advice = "correct it"
    where = "".join(f" on line {frame.line}" for frame in error.traceback()[-1:])
    return f"The code failed{where} ({_line(error)}): {advice}."


def _line(error: Exception) -> str:
    return " ".join(str(error)[:200].split())
