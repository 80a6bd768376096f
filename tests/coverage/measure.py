"""Measures the lines that generated programs reach, in a build with PLUMBLINE_COVERAGE."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = {
    "interp/": ("interp/",),
    "codegen/": ("codegen/",),
    "cpu/": ("cpu/",),
    "the CUDA emitter": ("gpu/emit/", "gpu/generate."),
}
CAMPAIGNS = [
    "--backend cpu --programs 300",
    "--backend cuda-sim --programs 100",
    "--backend cpu --programs 30 --policy strict",
    "--backend cpu --programs 60 --policy fast",
]


def run_campaigns(build):
    for options in CAMPAIGNS:
        with tempfile.TemporaryDirectory() as out:
            command = [build / "bin/plumbline", "fuzz", *options.split(), "--out", out]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def run_properties(build):
    """A campaign asks for exact values only to explain a failure. These ask for them on every generated program."""
    subprocess.run([build / "bin/fuzz_tests", "--gtest_filter=GeneratedPrograms.*", "--gtest_brief=1"], check=True)


def lines_reached(build):
    """For each file, whether each of its lines with code has run."""
    reached = defaultdict(dict)
    for notes in build.rglob("*.gcno"):
        report = subprocess.run(["gcov", "--json-format", "--stdout", notes], capture_output=True, check=True).stdout
        for file in json.loads(report)["files"]:
            path = (build / file["file"]).resolve()
            if not path.is_relative_to(ROOT):
                continue
            lines = reached[str(path.relative_to(ROOT))]
            for line in file["lines"]:
                lines[line["line_number"]] = lines.get(line["line_number"], False) or line["count"] > 0
    return reached


def report(title, reached):
    print(title)
    for part, prefixes in PARTS.items():
        lines = [ran for name, file in reached.items() if name.startswith(prefixes) for ran in file.values()]
        print(f"  {part:18} {sum(lines) / len(lines):6.1%} of {len(lines)} lines")


def write_missed(reached, path):
    prefixes = sum(PARTS.values(), ())
    missed = {name: sorted(n for n, ran in file.items() if not ran) for name, file in sorted(reached.items())}
    rows = [f"{name}: {lines}\n" for name, lines in missed.items() if lines and name.startswith(prefixes)]
    path.write_text("".join(rows))
    print(f"the lines that never ran are in {path}")


def main(build):
    for counts in build.rglob("*.gcda"):
        counts.unlink()
    run_campaigns(build)
    report("campaigns alone", lines_reached(build))
    run_properties(build)
    reached = lines_reached(build)
    report("with the generator's property tests", reached)
    write_missed(reached, build / "missed.txt")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
