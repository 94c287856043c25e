"""Builds the C once for each instruction set and, for Catchup, each board width."""

import copy
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import Cython
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Flags go here, not in CFLAGS, which a user's environment replaces. Without contraction into
# fused multiply-adds, every build rounds alike and so gives the same answers.
COMPILE = ["-std=c11", "-O3", "-g0", "-flto=auto", "-fvisibility=hidden"]
COMPILE += ["-ffp-contract=off", "-fno-math-errno"]
# A wrapper only passes calls on, and optimising it as hard would be a third of the build's time.
WRAPPER = ["-Og", "-fno-lto", "-w"]
# A newer compiler's warnings must not stop a user's build, so only CI makes them errors.
COMPILE += ["-Wall", "-Wextra", *(["-Werror"] if os.environ.get("SOLVER_WERROR") else [])]
# pip builds afresh for each install and each wheel, so finished modules are kept here.
BUILT = Path("build", "modules")
EXTENSION_SUFFIX = sysconfig.get_config_var("EXT_SUFFIX")
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt", "-mfma"]
AVX512 = [*AVX2, "-mavx512bw", "-mavx512vl", "-mavx512dq", "-mavx512vnni"]
X86_FLAGS = {"avx2": AVX2, "avx512": [*AVX512, "-mprefer-vector-width=512"]}


def isa_flags():
    """The flags of the target's instruction sets, and those to build: SOLVER_ISA's, or all."""
    # On macOS the target need not be this machine, and a universal2 build has two.
    arch_flags = os.environ.get("ARCHFLAGS") or sysconfig.get_config_var("CFLAGS") or ""
    targets = set(re.findall(r"-arch\s+(\S+)", arch_flags)) or {platform.machine().lower()}
    known = {"portable": []}
    if targets & {"x86_64", "amd64"}:
        prefix = ["-Xarch_x86_64"] if len(targets) > 1 else []
        for isa, flags in X86_FLAGS.items():
            known[isa] = [word for flag in flags for word in (*prefix, flag)]
    if "aarch64" in targets:
        known["neon"] = ["-march=armv8.2-a+dotprod"]
    wanted = os.environ.get("SOLVER_ISA", "").replace(",", " ").split() or list(known)
    if unknown := set(wanted) - set(known):
        raise SystemExit(f"SOLVER_ISA: this target has {', '.join(known)}, not {unknown.pop()}")
    return known, wanted


class Module(Extension):
    """A Cython wrapper with the C of some folders in csrc/."""

    def __init__(self, name, wrapper, folders, flags=()):
        def files(pattern):
            found = (file for folder in folders for file in Path("csrc", folder).rglob(pattern))
            return sorted(map(str, found))

        included = [*Path(wrapper).parent.glob("*.px[di]"), *Path("solver/core").glob("*.pxd")]
        super().__init__(
            name,
            files("*.c"),
            depends=[wrapper, *sorted(map(str, included)), *files("*.h")],
            include_dirs=["csrc"],
            extra_compile_args=[*COMPILE, *flags],
            extra_link_args=[*COMPILE, *flags],
            libraries=["m"],
        )
        self.wrapper = wrapper


def extensions():
    flags, wanted = isa_flags()
    yield Module("solver.core._control", "solver/core/_control.pyx", ["core"])
    yield Module("solver.proofs._checker", "solver/proofs/_checker.pyx", ["catchup/verify"])
    for game in ("catchup", "complexity"):
        name, wrapper = f"solver.games.{game}.native", f"solver/games/{game}/native"
        constants = Module(
            f"{name}.constants", f"{wrapper}/constants.pyx", ["core", game], ["-DWORDS=1"]
        )
        constants.sources = ["csrc/core/clock.c"]  # It needs only headers, but must have a source.
        yield constants
        if game == "catchup":
            builds = {f"{isa}_{n}": [*flags[isa], f"-DWORDS={n}"] for isa in wanted for n in (1, 2)}
        else:  # Complexity has no kernels for AVX-512, and its NEON runs on every Arm CPU.
            nearest = {"avx512": "avx2", "neon": "portable"}
            builds = {isa: flags[isa] for isa in (nearest.get(each, each) for each in wanted)}
        for build, own in builds.items():
            yield Module(f"{name}._native_{build}", f"{wrapper}/_native.pyx", ["core", game], own)


class BuildApart(build_ext):
    """Builds in parallel, keeping apart the objects that one source gives under different flags."""

    def run(self):
        self.is_in_place = self.inplace  # setuptools hides this while it builds.
        super().run()

    def build_extensions(self):
        compiler = self.compiler.compiler_so[0]
        if not shutil.which(compiler):
            raise SystemExit(f"solver needs a C compiler (gcc or clang); {compiler} was not found")
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            raise SystemExit("solver needs Python's headers (on Debian and Ubuntu: python3-dev)")
        self.parallel = self.parallel or os.cpu_count()
        if self.is_in_place:
            # A module of an instruction set that is left out now would be stale, and yet be chosen.
            for stale in Path("solver/games").glob(f"*/native/_native_*{EXTENSION_SUFFIX}"):
                stale.unlink()
        super().build_extensions()

    def build_extension(self, ext):
        kept = BUILT / f"{ext.name}-{self.digest(ext)}.so"
        target = Path(self.get_ext_fullpath(ext.name))
        target.unlink(missing_ok=True)
        for folder in (BUILT, target.parent):
            folder.mkdir(parents=True, exist_ok=True)
        if kept.exists():
            shutil.copy(kept, target)
            return
        apart = copy.copy(self)
        apart.build_temp = os.path.join(self.build_temp, ext.name)
        ext.extra_objects = self.compile_wrapper(ext, apart.build_temp)
        build_ext.build_extension(apart, ext)
        shutil.copy(target, kept.with_suffix(f".{os.getpid()}.part")).replace(kept)

    def digest(self, ext):
        """Of all that a module is made from."""
        tools = [self.compiler.compiler_so, self.compiler.linker_so, Cython.__version__]
        settings = [*tools, ext.extra_compile_args, WRAPPER, self.get_ext_filename(ext.name)]
        texts = [Path(file).read_bytes() for file in (*ext.sources, *ext.depends)]
        return hashlib.sha256(repr([settings, texts]).encode()).hexdigest()[:16]

    def compile_wrapper(self, ext, folder):
        os.makedirs(folder, exist_ok=True)
        generated = os.path.join(folder, "wrapper.c")
        cython = [sys.executable, "-m", "cython", "-3", "-I.", "--module-name", ext.name]
        subprocess.run([*cython, ext.wrapper, "-o", generated], check=True)
        flags = [*ext.extra_compile_args, *WRAPPER]
        return self.compiler.compile(
            [generated], folder, include_dirs=ext.include_dirs, extra_postargs=flags
        )


def subpackages(folder, name):
    for marker in sorted(Path(folder).rglob("__init__.py")):
        yield ".".join([name, *marker.parent.relative_to(folder).parts])


setup(
    packages=[*subpackages("solver", "solver"), *subpackages("cli", "solver.cli")],
    package_dir={"solver": "solver", "solver.cli": "cli"},
    ext_modules=list(extensions()),
    cmdclass={"build_ext": BuildApart},
)
