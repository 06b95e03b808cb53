"""A call into the library: its thread, progress, Ctrl-C, warnings and errors."""

import ctypes
import functools
import inspect
import logging
import numbers
import os
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from tqdm import tqdm

from . import _core

Result = TypeVar("Result")
Folder = str | os.PathLike[str]
Folders = Folder | Iterable[Folder] | None

MAX_THREADS = 1024
# The library's messages name the program's options.
OPTION_NAMES = {
    "--allow-code": "allow_code=True",
    "--plugin-dir": "plugin_dirs",
    "--data-dir": "data_dir",
    "--group": "groups=",
    "--hyperedges": "hyperedges=",
    "--set tune=null": "overrides={'tune': None}",
}
READING_KEY = re.compile(r"'(group|id|mismatch): (\w+)'")
TYPES_KEY = re.compile(r"'types: \{([^{}:]+): (\w+)\}'")


class HglWarning(UserWarning):
    """Something to know about a result, which is right all the same."""


def is_watched() -> bool:
    """Whether someone reads the output as it comes, in a terminal or a notebook."""
    return (sys.stderr is not None and sys.stderr.isatty()) or "ipykernel" in sys.modules


@functools.lru_cache(1024)
def show_once(message: str) -> None:
    tqdm.write(f"hgl: note: {message}", sys.stderr)


def note(message: str) -> None:
    """Says what was decided for the user. A search repeats its notes, so each shows once."""
    logger = logging.getLogger("hgl")
    logger.info(message)
    if logger.level == logging.NOTSET and not logger.isEnabledFor(logging.INFO) and is_watched():
        show_once(message)


def warn(message: str, category: type[Warning] = HglWarning) -> None:
    """Warns at the first line outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def whole_number(value: Any, name: str, low: int, high: int = 2**31) -> int:
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise ValueError(f"{name} must be a whole number from {low} to {high}, not {value!r}")
    return int(value)


def seed_of(random_state: Any) -> int | None:
    if hasattr(random_state, "bytes"):  # NumPy's RandomState and Generator
        return int.from_bytes(random_state.bytes(4), "little")
    return None if random_state is None else whole_number(random_state, "random_state", 0, 2**53)


def data_folder(data_dir: Folder | None) -> str:
    return os.environ.get("HGL_DATA", "") if data_dir is None else os.fspath(data_dir)


def thread_count(n_jobs: int | None) -> int:
    """For the library, to which 0 means every core."""
    if n_jobs is None or n_jobs == -1:
        return 0
    if isinstance(n_jobs, numbers.Integral) and n_jobs < 0:
        return max(1, len(os.sched_getaffinity(0)) + 1 + n_jobs)
    return whole_number(n_jobs, "n_jobs", 1, MAX_THREADS)


class Progress:
    """A bar for work that takes over a second, in a terminal or a notebook."""

    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted and is_watched()
        self._bar: Any = None

    def show(self, stage: str, done: int, total: int) -> None:
        if not self._wanted:
            return
        if self._bar is None:
            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
            self._bar = tqdm(total=1, leave=False, delay=1, miniters=0, bar_format=layout)
        self._bar.set_description_str("hgl: " + (stage or "working"), refresh=False)
        self._bar.n = min(done / total, 1) if total else 0
        self._bar.update(0)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class Host:
    """Keeps the exceptions of Python code that the library's threads call, and can interrupt it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._threads: set[int] = set()
        self._failures: list[BaseException] = []

    def watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            with self._lock:
                self._threads.add(threading.get_ident())
            try:
                return function(*arguments)
            except BaseException as error:
                self._failures = self._failures or [error]
                raise
            finally:
                with self._lock:
                    self._threads.discard(threading.get_ident())

        return call

    def take_failure(self) -> BaseException | None:
        """The first exception since this was last asked."""
        failures, self._failures = self._failures, []
        return failures[0] if failures else None

    def interrupt(self) -> None:
        with self._lock:
            for thread in self._threads:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt)
                )


class Work:
    """One session of the library, for one thing that the user asked for."""

    def __init__(
        self,
        n_jobs: int | None = None,
        plugin_dirs: Folders = None,
        allow_code: bool = False,
        progress: bool = True,
        host: Host | None = None,
    ) -> None:
        if isinstance(plugin_dirs, (str, os.PathLike)):
            plugin_dirs = [plugin_dirs]
        folders = [os.fspath(folder) for folder in plugin_dirs or ()]
        self.call = _core.Call(thread_count(n_jobs), folders, bool(allow_code))
        self.host = host or Host()
        self._progress = progress
        self._told: set[str] = set()

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Calls the library on another thread, so that this one can hear Ctrl-C."""
        outcome: Future[Result] = Future()

        def work() -> None:
            try:
                outcome.set_result(function(*arguments))
            except BaseException as error:
                outcome.set_exception(error)

        self._watch(threading.Thread(target=work, name="hgl"), outcome)
        self._pass_on_messages()
        error = self.host.take_failure() or outcome.exception()
        if error is None:
            return outcome.result()
        if error is outcome.exception() and type(error) is ValueError:
            error.args = (in_python_terms(str(error)),)
        raise error

    def _watch(self, thread: threading.Thread, outcome: Future[Any]) -> None:
        progress = Progress(self._progress)
        try:
            thread.start()
            while not wait([outcome], timeout=0.1).done:
                progress.show(*self.call.step())
        except BaseException:
            self.call.cancel()
            self.host.interrupt()
            # A step that cannot be interrupted is left to end by itself.
            wait([outcome], timeout=2)
            self.host.take_failure()
            raise
        finally:
            progress.close()

    def _pass_on_messages(self) -> None:
        for message in self._untold(self.call.notes()):
            note(message)
        for warning in self._untold(self.call.warnings()):
            warn(warning)

    def _untold(self, messages: list[str]) -> list[str]:
        untold = [in_python_terms(message) for message in messages if message not in self._told]
        self._told.update(messages)
        return untold


def in_python_terms(message: str) -> str:
    for option, name in OPTION_NAMES.items():
        message = message.replace(option, name)
    message = TYPES_KEY.sub(r"types={'\1': '\2'}", message)
    return READING_KEY.sub(r"reading={'\1': '\2'}", message)
