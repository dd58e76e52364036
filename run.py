"""Build eigencut in a virtual environment in this folder, to try, test, lint, document or time it.

It needs only Python 3.11 or later and a C++20 compiler.
"""

import argparse
import os
import subprocess
import sys
import tomllib
import venv
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
BUILD_TOOLS = ["cmake>=3.21", "ninja"]

# The whole suite runs on the processor's best instruction set, and these topics on the others too.
KERNEL_TESTS = ["eigenpairs", "spectrum", "solver", "differential", "kmeans", "neighbors"]
NARROWER_INSTRUCTION_SETS = ["baseline", "avx2"]


@dataclass(frozen=True)
class Variant:
    """How a build differs from the plain one."""

    sanitize: bool = False
    oldest: bool = False  # Every dependency at its lower bound.
    newest: bool = False  # Every dependency upgraded on each run.
    clang: str | None = None  # The compiler's command.

    @property
    def name(self) -> str:
        """A name for the folders of this variant and this Python. The plain build has none."""
        words = [name for name, value in vars(self).items() if value is True]
        words += [Path(self.clang).name] if self.clang else []
        return "-".join([*words, f"py3.{sys.version_info.minor}"]) if words else ""


PLAIN = Variant()


class Workspace:
    """A virtual environment, and the build folder of the package that is installed in it."""

    def __init__(self, variant: Variant = PLAIN) -> None:
        self.variant = variant
        self.venv = ROOT / (f".venv-{variant.name}" if variant.name else ".venv")
        self.build = ROOT / "build" / (variant.name or "release")
        self.environment = {**os.environ, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        self.environment["PATH"] = f"{self.venv / 'bin'}{os.pathsep}{os.environ['PATH']}"
        self.environment.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(CORES))
        self.environment.pop("PYTHONPATH", None)
        if variant.clang:
            self.environment["CXX"] = variant.clang
        if not (self.venv / "bin" / "pip").exists():
            venv.create(self.venv, with_pip=True, symlinks=True)

    def run(self, *command: str | Path, check: bool = True, **variables: str) -> bool:
        """Run a command, and say whether it succeeded."""
        words = [*(f"{name}={value}" for name, value in variables.items()), *map(str, command)]
        print("$", " ".join(words).replace(f"{ROOT}/", "")[:160], flush=True)
        status = subprocess.call(command, cwd=ROOT, env={**self.environment, **variables})
        if check and status != 0:
            sys.exit(f"{command[0]} failed with status {status}")
        return status == 0

    def install(self, *arguments: str, check: bool = True) -> None:
        self.run("pip", "install", "--quiet", "--no-compile", *arguments, check=check)

    def install_requirements(self, *extras: str) -> None:
        """Install what builds and runs eigencut, in one call so that the versions agree."""
        project = PYPROJECT["project"]
        wanted = [*PYPROJECT["build-system"]["requires"], *BUILD_TOOLS, *project["dependencies"]]
        wanted += [entry for name in extras for entry in project["optional-dependencies"][name]]
        if self.variant.oldest:
            wanted = [entry.replace(">=", "==") for entry in wanted]
        # Wheels only, or a young Python would have pip compile whole libraries.
        upgrade = ["--upgrade", "--upgrade-strategy=eager", "--only-binary=:all:"]
        self.install(*(upgrade if self.variant.newest else []), *wanted)

    def install_eigencut(self, tests: bool = False, werror: bool = False) -> None:
        """Build the wheel, and with it the C++ tests, compiling only what has changed."""
        switches = {"TESTS": tests, "WERROR": werror, "SANITIZE": self.variant.sanitize}
        settings = [f"cmake.define.EIGENCUT_{name}={on}" for name, on in switches.items()]
        settings += ["cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON", f"build-dir={self.build}"]
        settings += [f"install.strip={not self.variant.sanitize}"]
        if self.variant.clang:  # Without libomp the build would only warn, and test no threads.
            settings += ["cmake.define.CMAKE_REQUIRE_FIND_PACKAGE_OpenMP=ON"]
        print("Compiling eigencut, which takes a few minutes the first time.", flush=True)
        self.install("--no-build-isolation", ".", *(f"-C{setting}" for setting in settings))


def compiler_file(name: str) -> str:
    command = [os.environ.get("CXX", "c++"), f"-print-file-name={name}"]
    return subprocess.check_output(command, text=True).strip()


def sanitizer_variables() -> dict[str, str]:
    """What an uninstrumented Python needs to load an instrumented module."""
    return {
        "LD_PRELOAD": f"{compiler_file('libasan.so')} {compiler_file('libstdc++.so')}",
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",  # Python itself leaks.
        "PYTEST_ADDOPTS": "--capture=sys",  # Or a report would die with the process.
    }


def files(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def example() -> bool:
    workspace = Workspace()
    workspace.install_requirements()
    workspace.install_eigencut()
    return all(
        workspace.run("eigencut", command, "examples/network.csv") for command in ("cut", "cluster")
    )


def test(variant: Variant, werror: bool) -> bool:
    workspace = Workspace(variant)
    workspace.install_requirements("sklearn", "plot", "test")
    if variant.oldest or variant.newest:
        workspace.run("pip", "freeze")
    workspace.install_eigencut(tests=True, werror=werror)
    variables = sanitizer_variables() if variant.sanitize else {}
    ctest = ["ctest", "--test-dir", str(workspace.build), "--output-on-failure", f"-j{CORES}"]
    passed = [workspace.run(*ctest, "--no-tests=error", check=False)]
    kernel_tests = files(*(f"tests/test_{topic}*.py" for topic in KERNEL_TESTS))
    passed += [
        workspace.run("pytest", "-q", *kernel_tests, check=False, EIGENCUT_ISA=isa, **variables)
        for isa in NARROWER_INSTRUCTION_SETS
    ]
    passed.append(workspace.run("pytest", "-q", "--durations=5", check=False, **variables))
    return all(passed)


def lint() -> bool:
    workspace = Workspace()
    workspace.install_requirements("test", "lint")
    if not (workspace.build / "tests").exists():
        workspace.install_eigencut(tests=True)
    folders = ("cpp", "tests", "examples", "benchmarks")
    sources = files(*(f"{folder}/**/*.[ch]pp" for folder in folders))
    tidy = ["run-clang-tidy.py", "-quiet", "-hide-progress", f"-j{CORES}", f"-p={workspace.build}"]
    commands: list[list[str | Path]] = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["clang-format", "--dry-run", "--Werror", *sources],
        [*tidy, f"-extra-arg=-idirafter{compiler_file('include')}"],  # For omp.h.
    ]
    passed = [workspace.run(*command, check=False) for command in commands]
    return all(passed)


def docs() -> bool:
    workspace = Workspace()
    workspace.install_requirements("sklearn", "plot", "docs")
    # A fresh environment repeats the warnings about pages that have not changed.
    strict = ["--fail-on-warning", "--fresh-env", "--quiet"]
    return workspace.run("sphinx-build", *strict, "docs", "build/docs", check=False)


def benchmark(arguments: list[str]) -> bool:
    workspace = Workspace()
    workspace.install_requirements("benchmark")
    workspace.install("scikit-sparse<0.5", check=False)  # It builds only where SuiteSparse is.
    workspace.install_eigencut()
    workspace.run("cmake", "--build", workspace.build, "--target", "time_call")
    return workspace.run("python", "-m", "benchmarks", *arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("example", help="cut and cluster examples/network.csv")
    tests = commands.add_parser("test", help="run all tests, C++ and Python")
    variant = tests.add_mutually_exclusive_group().add_argument
    variant("--sanitize", action="store_true", help="under ASan and UBSan (needs GCC)")
    variant("--oldest", action="store_true", help="with the oldest dependencies that are declared")
    variant("--newest", action="store_true", help="with the newest that this Python can have")
    variant("--clang", nargs="?", const="clang++", metavar="COMPILER", help="with Clang and libomp")
    tests.add_argument("--werror", action="store_true", help="treat compiler warnings as errors")
    commands.add_parser("lint", help="run ruff, mypy, clang-format and clang-tidy")
    commands.add_parser("docs", help="build the manual and the reference in build/docs")
    commands.add_parser("benchmark", help="time eigencut and its peers", add_help=False)
    if sys.argv[1:2] == ["benchmark"]:
        passed = benchmark(sys.argv[2:])
    elif (options := parser.parse_args()).command == "test":
        chosen = Variant(options.sanitize, options.oldest, options.newest, options.clang)
        passed = test(chosen, options.werror)
    else:
        passed = {"example": example, "lint": lint, "docs": docs}[options.command]()
    sys.exit(0 if passed else "FAILED: see above")


if __name__ == "__main__":
    main()
