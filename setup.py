"""Builds the C once for each instruction set and, for Catchup, each board width."""

import copy
import os
import platform
import shutil
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Flags go here, not in CFLAGS, which a user's environment replaces. Without contraction into
# fused multiply-adds, every build rounds alike and so gives the same answers.
COMPILE = ["-std=c11", "-O3", "-g0", "-flto=auto", "-fvisibility=hidden"]
COMPILE += ["-ffp-contract=off", "-fno-math-errno"]
ISA_FLAGS = {"portable": []}
if platform.machine().lower() in ("x86_64", "amd64"):
    ISA_FLAGS["avx2"] = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]


def extension(name, wrapper, folders, flags=()):
    def files(pattern):
        return sorted(
            str(file) for folder in folders for file in Path("csrc", folder).rglob(pattern)
        )

    # The module's name is written into the generated C, so each build needs its own copy.
    bare = Extension(name, [wrapper])
    (module,) = cythonize(bare, build_dir=f"build/{name}", language_level=3, quiet=True)
    # These come afterwards, since Cython would mix the settings of builds that share a wrapper.
    module.sources = [*module.sources, *files("*.c")]
    module.depends = files("*.h")
    module.include_dirs = ["csrc"]
    module.extra_compile_args = module.extra_link_args = [*COMPILE, *flags]
    module.libraries = ["m"]
    return module


def extensions():
    yield extension("solver.core._control", "solver/core/_control.pyx", ["core"])
    for isa, flags in ISA_FLAGS.items():
        yield extension(
            f"solver.games.complexity.native._native_{isa}",
            "solver/games/complexity/native/_native.pyx",
            ["core", "complexity"],
            flags,
        )
        for words in (1, 2):
            yield extension(
                f"solver.games.catchup.native._native_{isa}_{words}",
                "solver/games/catchup/native/_native.pyx",
                ["core", "catchup"],
                [*flags, f"-DWORDS={words}"],
            )


class BuildApart(build_ext):
    """Builds in parallel, keeping apart the objects that one source gives under different flags."""

    def build_extensions(self):
        compiler = self.compiler.compiler_so[0]
        if not shutil.which(compiler):
            raise SystemExit(f"solver needs a C compiler (gcc or clang); {compiler} was not found")
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            raise SystemExit("solver needs Python's headers (on Debian and Ubuntu: python3-dev)")
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()

    def build_extension(self, ext):
        apart = copy.copy(self)
        apart.build_temp = os.path.join(self.build_temp, ext.name)
        build_ext.build_extension(apart, ext)


def subpackages(folder, name):
    for marker in sorted(Path(folder).rglob("__init__.py")):
        yield ".".join([name, *marker.parent.relative_to(folder).parts])


setup(
    packages=[*subpackages("solver", "solver"), *subpackages("cli", "solver.cli")],
    package_dir={"solver": "solver", "solver.cli": "cli"},
    ext_modules=list(extensions()),
    cmdclass={"build_ext": BuildApart},
)
