"""The NEON kernels, run under qemu, against this machine's portable build."""

from pathlib import Path

import pytest

from solver.games.catchup.model import SHIPPED
from tests.arm import outputs_on_arm_and_here
from tests.sanitizers import CSRC, ISA_FLAGS

PROGRAM = Path(__file__).with_name("arm_signature.c")
PARTS = ("core", "catchup/rules", "catchup/nn", "catchup/mcts", "catchup/endgame")
SOURCES = [PROGRAM, *(file for part in PARTS for file in CSRC.glob(f"{part}/*.c"))]


@pytest.mark.parametrize(("words", "size"), [(1, "5"), (2, "6")])
def test_searches_with_neon_have_the_portable_signature(words, size, tmp_path):
    flags = ["-Og", f"-DWORDS={words}"]
    on_arm, signature = outputs_on_arm_and_here(
        SOURCES, tmp_path, flags, ISA_FLAGS["neon"], [SHIPPED, size]
    )
    assert len(set(signature.splitlines())) > 8
    assert on_arm == signature
