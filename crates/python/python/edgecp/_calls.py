"""What every call shares: its threads, its progress, its output file and its warnings."""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from . import _native

# Shorter work shows no progress.
_QUIET_SECONDS = 1.0
_BAR_WIDTH = 30


class Caveat(UserWarning):
    """Something that whoever uses the answers must know, such as a column that was left out."""


class Runner(NamedTuple):
    """The most threads to use, and what hears of each stage, its steps done and its steps in all."""

    threads: int | None = None
    listener: Callable[[str, int, int], None] | None = None


class Call:
    """One call's keywords. As a context, it shows progress on one line and wipes that afterwards."""

    def __init__(self, keywords: Mapping[str, Any], inputs: Iterable[object] | None = None) -> None:
        """Only a call that lists its `inputs` takes an output, which must not be one of them."""
        self.keywords = dict(keywords)
        self.runner = Runner(self.keywords.pop("threads", None), self._show)
        self._shows_progress: bool | None = self.keywords.pop("progress", None)
        self._start = time.monotonic()
        self._shown = ""
        self._output = None if inputs is None else self.keywords.pop("output", None)
        for path, is_table in [(self._output, True), (self.keywords.get("report"), False)]:
            if path is not None:
                files = [file for file in inputs or () if isinstance(file, (str, os.PathLike))]
                _native.check_output(path, files, is_table)

    def __enter__(self) -> Call:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._write("")

    def write(self, table: _native.Table) -> None:
        """Writes the table to the file `output`, if there is one."""
        if self._output is not None:
            table.write(self._output, self.runner)

    def _show(self, stage: str, done: int, total: int) -> None:
        if self._shows_progress is None:
            is_terminal = sys.stderr is not None and sys.stderr.isatty()
            self._shows_progress = is_terminal or "ipykernel" in sys.modules
        if not self._shows_progress or time.monotonic() - self._start < _QUIET_SECONDS:
            return
        line = f"edgecp: {stage or 'reading'}"
        if total > 1:
            line += f" [{'#' * (_BAR_WIDTH * done // total):.<{_BAR_WIDTH}}] {done / total:.0%}"
        if line != self._shown:
            self._write(line)

    def _write(self, line: str) -> None:
        sys.stderr.write(f"\r{line:<{len(self._shown)}}" + ("" if line else "\r"))
        sys.stderr.flush()
        self._shown = line


def warn(caveats: Iterable[str]) -> None:
    """Warns of each caveat, at the line that called into the package."""
    for caveat in caveats:
        depth = 1
        while sys._getframe(depth - 1).f_globals.get("__package__") == __package__:
            depth += 1
        warnings.warn(caveat, Caveat, stacklevel=depth)
