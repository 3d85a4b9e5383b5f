"""Progress on stderr: bars on a terminal, and an occasional line anywhere else."""

import threading
import time
from typing import Self

from rich import filesize
from rich import progress as bars
from rich.console import RenderableType
from rich.text import Text

from wellread.cli import output
from wellread.core.progress import Notice, Progress

LINE_EVERY_SECONDS = 10


class Display:
    def __init__(self) -> None:
        self._console = output.console(stderr=True)
        self._lock = threading.Lock()
        self._bars: bars.Progress | None = None
        self._tasks: dict[str, bars.TaskID] = {}
        self._last_line: dict[str, float] = {}

    def report(self, report: Progress | Notice) -> None:
        with self._lock:
            if isinstance(report, Notice):
                output.notice(report.text)
            elif self._console.is_terminal:
                self._draw(report)
            else:
                self._log(report)

    def waiting(self, doing: str) -> None:
        """Show a spinner, in place of any earlier one."""
        if self._console.is_terminal:
            self.clear()
            with self._lock:
                self._started().add_task(doing, total=None, count="")

    def clear(self) -> None:
        """Call before printing a result."""
        with self._lock:
            if self._bars:
                self._bars.stop()
            self._bars = None
            self._tasks.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()

    def _draw(self, report: Progress) -> None:
        shown = self._started()
        if report.task not in self._tasks:
            self._tasks[report.task] = shown.add_task(
                output.printable(report.task), total=report.total, count=""
            )
        task = next(task for task in shown.tasks if task.id == self._tasks[report.task])
        if task.finished and report.done != report.total:  # it has more to do after all
            shown.reset(task.id)
        shown.update(
            self._tasks[report.task], completed=report.done, total=report.total, count=_count(report)
        )

    def _log(self, report: Progress) -> None:
        now = time.monotonic()
        # A download says its size at once; other work speaks up only if it takes a while.
        last = self._last_line.setdefault(report.task, -LINE_EVERY_SECONDS if report.unit == "bytes" else now)
        if now - last >= LINE_EVERY_SECONDS:
            self._last_line[report.task] = now
            output.notice(f"{report.task}: {_count(report)}", "dim")

    def _started(self) -> bars.Progress:
        if self._bars is None:
            self._bars = bars.Progress(
                bars.SpinnerColumn(finished_text="[green]✓"),
                bars.TextColumn("{task.description}", markup=False),
                _Bar(bar_width=28),
                bars.TextColumn("{task.fields[count]}", justify="right", markup=False),
                _TimeLeft(compact=True),
                console=self._console,
                transient=True,
                redirect_stdout=False,
                refresh_per_second=8,
            )
            self._bars.start()
        return self._bars


class _Bar(bars.ProgressColumn):
    """Left out for a bare spinner."""

    def __init__(self, bar_width: int) -> None:
        super().__init__()
        self._bar = bars.BarColumn(bar_width)

    def render(self, task: bars.Task) -> RenderableType:
        return self._bar.render(task) if task.fields["count"] else ""


class _TimeLeft(bars.TimeRemainingColumn):
    def render(self, task: bars.Task) -> Text:
        return super().render(task) + " left" if task.time_remaining else Text()


def _count(report: Progress) -> str:
    amount = filesize.decimal if report.unit == "bytes" else "{:,}".format
    return amount(report.done) if report.total is None else f"{amount(report.done)} of {amount(report.total)}"
