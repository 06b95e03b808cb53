"""Python code that the library calls, from threads of its own."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any


class Host:
    """Keeps the exceptions of that code, and can interrupt it."""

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
