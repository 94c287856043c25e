"""The server's commands, read ahead on a thread so that `stop` is seen while another one waits."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from threading import Condition, Thread

_MAX_CHARACTERS = 1 << 22  # Reading pauses while this much waits, so a flood fills no memory.


class Inbox:
    """Gives each command as its first word in lower case, and the rest. `quit` is the last."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._commands: deque[tuple[str, str]] = deque()
        self._waiting: Counter[str] = Counter()
        self._characters = 0
        self._ended = False
        self._changed = Condition()
        Thread(target=self._queue_lines, args=(lines,), daemon=True).start()

    def __iter__(self) -> Iterator[tuple[str, str]]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._commands or self._ended)
                if not self._commands:
                    return
                command = self._commands.popleft()
                self._update_counts(command, -1)
            yield command

    def holds(self, word: str) -> bool:
        """Whether a command that starts with `word` is waiting."""
        return word in self._waiting

    def take(self, word: str) -> bool:
        """Takes the first such command out of its turn, if there is one."""
        with self._changed:
            if not self.holds(word):
                return False
            command = next(each for each in self._commands if each[0] == word)
            self._commands.remove(command)
            self._update_counts(command, -1)
            return True

    def _update_counts(self, command: tuple[str, str], change: int) -> None:
        word, rest = command
        self._characters += change * (len(word) + len(rest))
        self._waiting[word] += change
        if not self._waiting[word]:
            del self._waiting[word]
        self._changed.notify_all()

    def _queue_lines(self, lines: Iterable[str]) -> None:
        try:
            for line in lines:
                word, _, rest = " ".join(line.split()).partition(" ")
                if word := word.lower():
                    with self._changed:
                        self._changed.wait_for(lambda: self._characters < _MAX_CHARACTERS)
                        self._commands.append((word, rest))
                        self._update_counts((word, rest), 1)
                if word == "quit":
                    return
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()
