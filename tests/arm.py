"""Builds a C test program for Arm, to run under qemu, and for this machine."""

import os
import shutil
import subprocess

import pytest

from tests.sanitizers import CSRC

CROSS_COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"


def outputs_on_arm_and_here(sources, folder, flags, arm_flags=(), arguments=()):
    if not os.environ.get("SOLVER_REQUIRE_ARM") and not all(
        map(shutil.which, (CROSS_COMPILER, EMULATOR))
    ):
        pytest.skip(f"it needs {CROSS_COMPILER} and {EMULATOR}")
    arm, here = folder / "arm", folder / "here"
    common = ["-std=c11", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror", f"-I{CSRC}"]
    common += [*flags, *sources, "-lm"]
    subprocess.run([CROSS_COMPILER, *common, "-static", *arm_flags, "-o", arm], check=True)
    subprocess.run([os.environ.get("CC", "cc"), *common, "-o", here], check=True)
    commands = [EMULATOR, arm], [here]
    return [subprocess.check_output([*command, *arguments], text=True) for command in commands]
