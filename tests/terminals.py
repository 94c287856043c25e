"""Runs a command on a terminal of its own, to see what a person would see."""

import os
import pty
import select
import subprocess
import termios
from fcntl import ioctl
from struct import pack

_PATIENCE = 60


class Terminal:
    def __init__(self, command, environment=None):
        self._keyboard, inside = pty.openpty()
        ioctl(inside, termios.TIOCSWINSZ, pack("4H", 40, 120, 0, 0))
        self.process = subprocess.Popen(
            command,
            stdin=inside,
            stdout=inside,
            stderr=inside,
            env=os.environ | (environment or {}),
            start_new_session=True,
        )
        os.close(inside)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)

    def type(self, line):
        os.write(self._keyboard, f"{line}\n".encode())

    def read_until(self, text):
        """What has appeared since the last call, up to `text`."""
        while text.encode() not in self._unread:
            assert select.select([self._keyboard], [], [], _PATIENCE)[0], self._unread
            more = os.read(self._keyboard, 4096)
            assert more, self._unread
            self._unread += more
        seen, _, self._unread = self._unread.partition(text.encode())
        return seen.decode()
