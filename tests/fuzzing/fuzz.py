"""`fuzz.py FOLDER SECONDS [READER...]` fuzzes each reader with atheris. `make fuzz` runs it.

An input that fails is left in FOLDER/READER, beside the corpus that later runs go on from.
"""

import subprocess
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["solver"]):
    from readers import READERS, attempt

    import solver.ugi.client  # noqa: F401 (otherwise loaded too late to be instrumented)


def fuzz(name, folder, seconds):
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(READERS[name][1]):
        (corpus / f"sample-{number}").write_bytes(sample)
    flags = [f"-artifact_prefix={folder}/", f"-max_total_time={seconds}", "-timeout=60"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], lambda data: attempt(name, data, folder))
    atheris.Fuzz()


root, seconds, *names = sys.argv[1:]
if len(names) == 1:
    fuzz(names[0], Path(root, names[0]), seconds)
for name in names or READERS:  # A process can fuzz only once.
    command = [sys.executable, __file__, root, seconds, name]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{name} failed:\n{done.stdout}{done.stderr[-6000:]}")
    print(f"{name}: {done.stderr.splitlines()[-1]}", flush=True)
