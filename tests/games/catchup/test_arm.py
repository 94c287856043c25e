"""The NEON kernels, run under qemu, against this machine's portable build."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from solver.games.catchup.model import SHIPPED
from tests.sanitizers import CSRC

CROSS_COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"
PARTS = ("core", "catchup/rules", "catchup/nn", "catchup/mcts", "catchup/endgame")
SOURCES = [file for part in PARTS for file in CSRC.glob(f"{part}/*.c")]


def built(compiler, path, *flags):
    program = Path(__file__).with_name("arm_signature.c")
    common = ["-std=c11", "-Og", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror", f"-I{CSRC}"]
    subprocess.run([compiler, *common, *flags, program, *SOURCES, "-lm", "-o", path], check=True)
    return path


@pytest.mark.parametrize(("words", "size"), [(1, "5"), (2, "6")])
def test_searches_with_neon_have_the_portable_signature(words, size, tmp_path):
    if not os.environ.get("SOLVER_REQUIRE_ARM") and not all(
        map(shutil.which, (CROSS_COMPILER, EMULATOR))
    ):
        pytest.skip(f"it needs {CROSS_COMPILER} and {EMULATOR}")
    width = f"-DWORDS={words}"
    arm = built(CROSS_COMPILER, tmp_path / "arm", width, "-static", "-march=armv8.2-a+dotprod")
    here = built(os.environ.get("CC", "cc"), tmp_path / "here", width)
    signature = subprocess.check_output([here, SHIPPED, size], text=True)
    assert len(set(signature.splitlines())) > 8
    assert subprocess.check_output([EMULATOR, arm, SHIPPED, size], text=True) == signature
