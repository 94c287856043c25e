from .notation import Lists

class Rules:
    def __init__(
        self,
        start: bytes,
        walls: int,
        turns: int,
        *,
        pivot: bool,
        follow: bool,
        head_on_harms: bool,
        mutual_draws: bool,
    ) -> None: ...
    def tanks_left(self, orders: Lists) -> tuple[int, int]: ...
    def trace(self, orders: Lists) -> list[list[int | None]]:
        """After each step played, each tank's 4 * cell + way, or None if it is destroyed."""
