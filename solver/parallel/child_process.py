"""A child process that runs someone else's code, and cannot outlive us."""

from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import IO, Any, cast

# The watchdog's stdin closes when we die, even by SIGKILL. It then kills the child's group.
_WATCHDOG = ("/bin/sh", "-c", 'read group || exit; read nothing; kill -s KILL -- "-$group"')


class ChildProcess(subprocess.Popen[bytes]):
    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._watchdog = subprocess.Popen(
            _WATCHDOG, bufsize=0, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
        )
        try:
            # In a session of its own, Ctrl-C misses it, and its children can be killed with it.
            super().__init__(command, start_new_session=True, **options)
        except OSError:
            self._watchdog.communicate()
            raise
        cast(IO[bytes], self._watchdog.stdin).write(b"%d\n" % self.pid)

    def end(self, grace: float) -> int:
        """Give it `grace` seconds to exit, then kill it and its children. Returns its status."""
        with suppress(subprocess.TimeoutExpired):
            self.wait(grace)
        self.kill_group()
        status = self.wait()
        self._watchdog.kill()
        self._watchdog.communicate()
        return status

    def kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS raises the latter for zombies.
            os.killpg(self.pid, signal.SIGKILL)


def describe_exit(status: int) -> str:
    return f"exited with status {status}" if status >= 0 else f"ended by signal {-status}"
