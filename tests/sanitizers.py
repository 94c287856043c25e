"""Builds a C test program with the sources under test, and runs it under the sanitizers."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

CSRC = Path(__file__).parent.parent / "csrc"
ISA_FLAGS = {"portable": [], "avx2": ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt", "-mfma"]}
ISA_FLAGS["avx512"] = [*ISA_FLAGS["avx2"], "-mavx512bw", "-mavx512vl", "-mavx512dq", "-mavx512vnni"]
ISA_FLAGS["neon"] = ["-march=armv8.2-a+dotprod"]
MEMORY, THREADS = "address,undefined", "thread"


def run_sanitized(program, game, sanitizer, folder, flags=()):
    """The program's output. Any report from a sanitizer, or a failed assertion, fails the test."""
    binary = folder / "program"
    sources = [program, *CSRC.glob("core/*.c"), *CSRC.glob(f"{game}/*/*.c")]
    build = [os.environ.get("CC", "cc"), "-std=c11", "-Og", "-g1", "-ffp-contract=off", "-pthread"]
    build += [f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all", "-Wall", "-Wextra", "-Werror"]
    subprocess.run([*build, *flags, f"-I{CSRC}", *sources, "-lm", "-o", binary], check=True)
    # ThreadSanitizer cannot cope with the address randomisation of newer Linux kernels.
    fixed_addresses = ["setarch", platform.machine(), "-R"]
    can_fix = shutil.which("setarch") and subprocess.run([*fixed_addresses, "true"]).returncode == 0
    command = [*fixed_addresses, binary] if can_fix else [binary]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout
