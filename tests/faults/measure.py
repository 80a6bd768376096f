"""Plants each fault of faults.toml in a copy of the program, and measures how soon the fuzzer finds it."""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tomllib

ROOT = Path(__file__).resolve().parents[2]


def load_faults():
    return tomllib.loads(Path(__file__).with_name("faults.toml").read_text())


def patched_source(name, fault):
    text = (ROOT / fault["file"]).read_text()
    if text.count(fault["old"]) != 1:
        sys.exit(f"{name}: its old text must occur exactly once in {fault['file']}")
    return text.replace(fault["old"], fault["new"])


def build_with(name, fault, build, scratch):
    """Links the patched object ahead of the library that holds the right one."""
    source, patched, program = scratch / "patched.cpp", scratch / "patched.o", scratch / "plumbline"
    source.write_text(patched_source(name, fault))
    entries = json.loads((build / "compile_commands.json").read_text())
    compile_line = shlex.split(next(e["command"] for e in entries if Path(e["file"]) == ROOT / fault["file"]))
    flags = compile_line[: compile_line.index("-o")]
    subprocess.run([*flags, "-O0", "-w", "-c", source, "-o", patched], cwd=build, check=True)

    commands = subprocess.check_output(["ninja", "-t", "commands", "-s", "bin/plumbline"], cwd=build, text=True)
    link_line = [word for word in shlex.split(commands) if word not in (":", "&&")]
    link_line[link_line.index("-o") + 1] = program
    subprocess.run([link_line[0], patched, *link_line[1:]], cwd=build, check=True)
    return program


def fuzz(program, backend, seed, *limits):
    command = [program, "fuzz", "--backend", backend, "--seed", str(seed), "--jobs", "1", "--json", *limits]
    command += ["--timeout", "3s", "--out", program.parent / "campaign"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        sys.exit(f"{shlex.join(map(str, command))} failed:\n{run.stdout}{run.stderr}")
    return json.loads(run.stdout)["findings"]


def measure(name, fault, options):
    """The programs to the first finding, its statements, and the number of findings; None if there is none."""
    with tempfile.TemporaryDirectory() as scratch:
        program = build_with(name, fault, options.build.resolve(), Path(scratch))
        campaign = (program, fault["backend"], options.seed)
        findings = fuzz(*campaign, "--programs", str(options.least))
        findings = findings or fuzz(*campaign, "--programs", str(options.most), "--max-findings", "1")
    if not findings:
        print(f"{name:44} not found in {options.most} programs", flush=True)
        return None
    first = min(findings, key=lambda finding: finding["program"])
    figures = first["program"] + 1, first["statements"], len(findings)
    print(f"{name:44} {figures[0]:8} {figures[1]:10} {figures[2]:8}  {first['pass']}", flush=True)
    return figures


def parse_options(faults):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="which faults [default: all]")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a finished Ninja build")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--least", type=int, default=30, help="programs to run even after a finding")
    parser.add_argument("--most", type=int, default=2000, help="programs to run before giving up")
    parser.add_argument("--jobs", type=int, default=2, help="faults to measure at a time")
    parser.add_argument("--check", action="store_true", help="only check that each fault still applies")
    options = parser.parse_args()
    if unknown := set(options.names) - set(faults):
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    return options


def main():
    faults = load_faults()
    options = parse_options(faults)
    names = options.names or list(faults)
    for name in names:
        patched_source(name, faults[name])
    if options.check:
        return 0

    print(f"{'fault':44} programs statements findings  pass blamed")
    with ThreadPoolExecutor(options.jobs) as pool:
        found = [figures for figures in pool.map(lambda name: measure(name, faults[name], options), names) if figures]
    print(f"found {len(found)} of {len(names)}")
    for title, column in zip(("programs", "statements", "findings"), zip(*found)):
        print(f"{title}: median {statistics.median(column):g}, most {max(column)}")
    return 0 if len(found) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
