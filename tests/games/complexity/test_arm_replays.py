"""The NEON replays, run under qemu, against the portable ones."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.sanitizers import CSRC

CROSS_COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"
PARTS = ("rules/*", "replay/*", "matrix/simplex", "search/last_turn", "value/[fn]*")
SOURCES = [file for part in PARTS for file in CSRC.glob(f"complexity/{part}.c")]


def built(compiler, path, *flags):
    program = Path(__file__).with_name("arm_replays.c")
    common = ["-std=c11", "-O1", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror", f"-I{CSRC}"]
    subprocess.run([compiler, *common, *flags, program, *SOURCES, "-lm", "-o", path], check=True)
    return path


def test_neon_gives_the_portable_answers(tmp_path):
    if not os.environ.get("SOLVER_REQUIRE_ARM") and not all(
        map(shutil.which, (CROSS_COMPILER, EMULATOR))
    ):
        pytest.skip(f"it needs {CROSS_COMPILER} and {EMULATOR}")
    arm = built(CROSS_COMPILER, tmp_path / "arm", "-static")
    here = built(os.environ.get("CC", "cc"), tmp_path / "here")
    answers = subprocess.check_output([here], text=True)
    assert len(set(answers.splitlines())) > 12
    assert subprocess.check_output([EMULATOR, arm], text=True) == answers
