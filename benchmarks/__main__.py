"""Time eigencut beside its peers, each in its own process, and check every result."""

import argparse
import json
import os
import platform
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import eigencut as ec
from benchmarks import report
from benchmarks.contest import Record, hold
from benchmarks.suites import calls, clusters, cuts, neighbors, programs, scaling, spectrum

SUITES = {
    suite.__name__: suite
    for suite in (
        *(spectrum.eigenpairs, spectrum.routes, scaling.threads, calls.calls),
        *(cuts.cuts, cuts.partitions, neighbors.neighbors),
        *(clusters.points, clusters.noise, clusters.networks, clusters.communities),
        *(programs.reading, programs.startup, programs.command, programs.cpp, scaling.scale),
    )
}
PACKAGES = "numpy scipy scikit-learn scikit-sparse pyamg networkx pymetis kahip faiss-cpu "
PACKAGES += "genieclust igraph pandas"
FOLDER = Path(__file__).parents[1] / "build" / "benchmark"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", help=f"of {', '.join(SUITES)}; all (but scale); or report")
    add("--inputs", nargs="+", help="generators (NAME or NAME:SIZE), groups, files or folders")
    add("--scale", type=float, default=1, help="a factor on the size of generated inputs")
    add("-k", type=int, nargs="+", default=[2, 10], help="numbers of eigenpairs")
    add("--matrix", nargs="+", default=["normalized"], choices=["normalized", "unnormalized"])
    add("--objective", nargs="+", default=["sparsity"], help="objectives of spectral_cut")
    add("--parts", type=int, nargs="+", default=[2, 8, 64], help="numbers of parts")
    add("--best-known", type=Path, help="a TSV of bisections, with the columns graph and cut")
    add("--peers", nargs="*", help="only the peers whose names start so; empty for none")
    add("--cap", type=float, default=40, help="seconds after which any run is ended")
    add("--patience", type=float, default=1.1, help="stop a peer at this times the best one's time")
    add("--stag-python", default="stag-python", help="a Python that has STAG and NumPy 1")
    add("--prepare", action="store_true", help="only cache the inputs and references")
    add("--cache", type=Path, default=FOLDER / "cache", help="a folder for inputs and references")
    add("--output", type=Path, default=FOLDER / "results.json", help="results are added to it")
    options = parser.parse_args()
    if options.suites == ["all"]:
        options.suites = [name for name in SUITES if name != "scale"]
    if unknown := set(options.suites) - {*SUITES, "report"}:
        parser.error(f"there is no suite named {unknown.pop()}")
    options.suites = [name for name in options.suites or ["eigenpairs"] if name != "report"]
    return options


def describe_machine() -> Record:
    processor = platform.processor()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        processor = cpuinfo.read_text().partition("model name\t: ")[2].partition("\n")[0]
    versions = {package.name.lower(): package.version for package in metadata.distributions()}
    return {
        "processor": processor or platform.machine(),
        "cores": len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count(),
        "Python": platform.python_version(),
        "eigencut": ec.__version__,
        **{name: versions[name] for name in PACKAGES.split() if name in versions},
    }


def main() -> None:
    options = parse_options()
    for folder in (options.cache, options.output.parent):
        folder.mkdir(parents=True, exist_ok=True)
    machine = describe_machine()
    saved: Record = {"machine": machine, "cases": []}
    if options.output.exists():
        saved = json.loads(options.output.read_text())
    cases = {(case["suite"], case["input"], case["task"]): case for case in saved["cases"]}
    for name in dir(ec):
        with suppress(ImportError):  # Some need an extra.
            getattr(ec, name)  # Modules load on first use, which must not be timed.

    fresh = []
    for suite in options.suites:
        for case in SUITES[suite](options):
            if options.prepare:
                continue
            fresh.append(record := {"suite": suite, **hold(case, options)})
            cases[suite, case.input, case.task] = record
            saved = {"machine": machine, "cases": list(cases.values())}
            options.output.write_text(json.dumps(saved, indent=1))
            print(f"{suite}: {case.input}, {case.task}: {report.best_ratio(record) or ''}")
            for name, outcome in record["outcomes"].items():
                print(f"    {name}: {report.describe(outcome)}", flush=True)

    tables = options.output.with_suffix(".md")
    tables.write_text(report.markdown(saved["cases"], saved["machine"]))
    races = [c for c in saved["cases"] if c["suite"] == "eigenpairs" and report.best_ratio(c)]
    if races and (not options.suites or "eigenpairs" in options.suites):
        report.chart(races, options.output.with_suffix(".png"))
    print(f"\n{report.markdown(fresh, saved['machine'])}\nAll results so far are in {tables}")
    if any(next(iter(case["outcomes"].values()))["status"] != "ok" for case in fresh):
        sys.exit("eigencut did not succeed on every case")


if __name__ == "__main__":
    main()
