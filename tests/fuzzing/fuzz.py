"""`fuzz.py FOLDER SECONDS [READER...]` fuzzes each reader with atheris. `make fuzz` runs it.

An input that fails is left in FOLDER/READER, beside the log and the corpus for later runs.
"""

import os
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
failed = []
for name in names or READERS:
    folder = Path(root, name)
    folder.mkdir(parents=True, exist_ok=True)
    if not (child := os.fork()):  # A process can fuzz only once.
        with (folder / "log").open("w") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        fuzz(name, folder, seconds)
    has_failed = os.waitpid(child, 0)[1] != 0
    log = (folder / "log").read_text(errors="replace")
    print(f"{name}: {log[-5000:] if has_failed else log.splitlines()[-1]}", flush=True)
    failed += [name] * has_failed
sys.exit(f"These failed: {', '.join(failed)}" if failed else None)
