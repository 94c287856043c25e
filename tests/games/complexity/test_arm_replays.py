"""The NEON replays, run under qemu, against the portable ones."""

from pathlib import Path

from tests.arm import outputs_on_arm_and_here
from tests.sanitizers import CSRC

PROGRAM = Path(__file__).with_name("arm_replays.c")
PARTS = ("rules/*", "replay/*", "matrix/simplex", "search/last_turn", "value/[fn]*")
SOURCES = [PROGRAM, *(file for part in PARTS for file in CSRC.glob(f"complexity/{part}.c"))]


def test_neon_gives_the_portable_answers(tmp_path):
    on_arm, answers = outputs_on_arm_and_here(SOURCES, tmp_path, ["-O1"])
    assert len(set(answers.splitlines())) > 12
    assert on_arm == answers
