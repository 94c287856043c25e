"""Which builds of the C are made, and which one is chosen."""

import runpy
from pathlib import Path

import pytest

from solver.core import isa
from solver.core.errors import BadInput, Failure


@pytest.fixture
def built(monkeypatch):
    """The instruction sets that were compiled, on a CPU that has them all."""
    names = set()
    monkeypatch.delenv("SOLVER_ISA", raising=False)
    monkeypatch.setattr(isa, "is_built", lambda game, module: module.split("_")[2] in names)
    monkeypatch.setattr(
        isa, "cpu_runs", lambda: dict.fromkeys(("portable", "avx2", "avx512"), True)
    )
    monkeypatch.setattr(isa, "_choose", isa._choose.__wrapped__)
    return names


def test_the_fastest_of_the_modules_that_were_built_is_chosen(built, monkeypatch):
    with pytest.raises(Failure, match="install solver again"):
        isa.chosen_isa()
    for name in ("portable", "avx2"):
        built.add(name)
        assert isa.chosen_isa() == name
    monkeypatch.setenv("SOLVER_ISA", "avx512")
    with pytest.raises(BadInput, match="lacks avx512; it has portable, avx2"):
        isa.chosen_isa()


def modules(monkeypatch, arch_flags, wanted=""):
    """Each module's name, with the flags that setup.py would compile it with."""
    found, root = {}, Path(__file__).parents[2]
    monkeypatch.setenv("ARCHFLAGS", arch_flags)
    monkeypatch.setenv("SOLVER_ISA", wanted)
    monkeypatch.chdir(root)
    monkeypatch.setattr("setuptools.setup", lambda **settings: found.update(settings))
    runpy.run_path(str(root / "setup.py"))
    return {each.name: " ".join(each.extra_compile_args) for each in found["ext_modules"]}


def test_only_x86_targets_get_x86_flags(monkeypatch):
    name = "solver.games.catchup.native._native_avx2_1"
    assert "avx" not in str(modules(monkeypatch, "-arch arm64"))
    assert "-Xarch" not in modules(monkeypatch, "-arch x86_64")[name]
    universal = modules(monkeypatch, "-arch arm64 -arch x86_64")[name]
    assert universal.count(" -m") == universal.count("-Xarch_x86_64 -m") > 0


def test_one_instruction_set_can_be_built_alone(monkeypatch):
    names = [name for name in modules(monkeypatch, "-arch x86_64", "avx2") if "_native" in name]
    assert len(names) == 3
    assert all("avx2" in name for name in names)
