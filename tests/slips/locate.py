"""Plants slips in the sources of real models and of our kernels, and scores how `explain --actual` ranks their lines.

A slip is made in a copy of the source's text. Its results come from `ieee`, and again from a compiler that fuses. It
counts if it runs and the results of `ieee` do not pass. Each is printed as a line of JSON, and then come the scores.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import mistakes
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
# Single slips, slips of kinds that have no hypothesis, and double ones.
COUNTS = {
    "kernels": (80, 20, 10),
    "pyfv3": (108, 20, 11),
    "icon4py": (76, 15, 6),
    "cloudsc-gt4py": (20, 3, 2),
    "cloudsc-fortran": (16, 2, 1),
}
FUSING = {"gtscript": "cpu,fma=on", "fortran": "gfortran,flags=-O2 -mfma", "next": "gt4py-next:dace"}
SLIPS_IN_A_STENCIL, TRIES_FOR_A_SLIP = 3, 6
NEXT_IMPORTS = "\nfrom gt4py.next import astype, float32, float64, tanh, sinh, arctan as atan\n"


def plumbline(*arguments):
    words = [os.environ.get("PLUMBLINE", ROOT / "build/bin/plumbline"), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(words, capture_output=True, text=True).stdout or '{"verdict": "crashed"}')


@dataclass
class Subject:
    path: Path
    name: str
    language: str
    reading: list
    calling: list

    def prepare(self, folder):
        """Says whether it runs."""
        self.folder, self.text = folder, self.path.read_text()
        saved = ["--save-inputs", folder / "inputs.npz", "-o", folder / "ieee.npz"]
        call = plumbline("run", *self.chosen, *self.calling, "--arithmetic", "ieee", *saved)
        if call["verdict"] != "written" or not self.text.isascii():
            return False
        self.call = ["--inputs", folder / "inputs.npz"]
        self.call += [f"--origin={name}={','.join(map(str, at))}" for name, at in call["origin"].items()]
        self.call += ["--domain", ",".join(map(str, call["domain"])), "--axes", "IJK"] if call["domain"] else []
        idle = plumbline("compare", *self.chosen, *self.call, "--actual", folder / "ieee.npz").get("never_ran", [])
        idle = {place["line"] for place in idle if Path(place["file"]) == self.path}
        self.statements = [each for each in self.all_statements() if self.line_at(each.start) not in idle]
        return bool(self.statements)

    def all_statements(self):
        if self.language == "fortran":
            return mistakes.fortran_statements(self.text)
        return mistakes.python_statements(self.text, self.name, self.language)

    @property
    def chosen(self):
        return [self.path, "--stencil", self.name, *self.reading]

    def line_at(self, offset):
        return self.text.count("\n", 0, offset) + 1

    def results_with(self, slips, *how):
        """Their file, or None if it does not run or has other outputs."""
        text = self.text
        for slip in sorted(slips, key=lambda slip: -slip.start):
            text = slip.applied_to(text)
        if self.language == "next":
            text = re.sub(r"\n(?=import|from)", NEXT_IMPORTS, text, count=1)
        self.path.write_text(text)
        report = plumbline("run", *self.chosen, *self.call, *how, "-o", self.folder / "out.npz")
        self.path.write_text(self.text)
        if report["verdict"] != "written":
            return None
        with np.load(self.folder / "out.npz") as slipped, np.load(self.folder / "ieee.npz") as right:
            if set(slipped) != set(right) or all(np.array_equal(slipped[n], right[n], equal_nan=True) for n in right):
                return None
        return self.folder / "out.npz"

    def rank_of(self, slip, suspects, is_exact):
        """From 1. In a statement of several lines, any of them counts unless `is_exact`."""
        first, last = (slip.at, slip.at) if is_exact else (slip.statement.start, slip.statement.end)
        lines = range(self.line_at(first), self.line_at(last) + 1)
        ranks = (n for n, each in enumerate(suspects, 1) if Path(each["file"]) == self.path and each["line"] in lines)
        return next(ranks, None)

    def explain(self, slips, *how):
        if not (actual := self.results_with(slips, *how)):
            return None
        started = time.monotonic()
        report = plumbline("explain", *self.chosen, *self.call, "--actual", actual, "--jobs", 1)
        if report["verdict"] in ("identical", "within-bounds"):
            return None
        suspects = report.get("suspects", [])
        return {
            "verdict": report["verdict"],
            "ranks": [self.rank_of(slip, suspects, False) for slip in slips],
            "exact": [self.rank_of(slip, suspects, True) for slip in slips],
            "first": suspects[0] if suspects else None,
            "search": report.get("search"),
            "seconds": round(time.monotonic() - started, 1),
        }

    def try_slips(self, kinds, random, with_fma):
        slips = [mistakes.make_slip(kind, self.statements, self.text, random) for kind in kinds]
        if None in slips or len({slip.statement.end for slip in slips}) < len(slips):
            return None
        if len(slips) > 1 and not all(self.results_with([slip], "--arithmetic", "ieee") for slip in slips):
            return None
        if not (plain := self.explain(slips, "--arithmetic", "ieee")):
            return None
        fused = self.explain(slips, "--backend", FUSING[self.language], "--timeout", "20m") if with_fma else None
        changes = [
            {"kind": each.kind, "line": self.line_at(each.at), "old": self.text[each.start : each.end], "new": each.new}
            for each in slips
        ]
        return {"stencil": self.name, "slips": changes, "ieee": plain, "fma": fused}


def copy_of(source, scratch):
    ignored = shutil.ignore_patterns(".*", "tests", "data", "__pycache__")
    return shutil.copytree(source, scratch / source.name, ignore=ignored, dirs_exist_ok=True)


def found_in(paths, language, reading, calling):
    legal = [each for each in plumbline("check", *paths, *reading)["stencils"] if each["verdict"] == "legal"]
    return [Subject(Path(each["path"]), each["stencil"], language, reading, calling) for each in legal]


def cloudsc_inputs(models, scratch, columns, *form):
    """Every so many of its 100 columns."""
    folder = scratch / f"arrays{len(form)}"
    converter = ROOT / "examples/cloudsc/convert.py"
    subprocess.run([sys.executable, converter, *form, models / "dwarf-p-cloudsc/data", folder], check=True)
    with np.load(folder / "inputs.npz") as whole:
        kept = np.linspace(0, 99, columns).astype(int)
        arrays = {name: each[kept] if each.shape[:1] == (100,) else each for name, each in whole.items()}
    np.savez(folder / "inputs.npz", **arrays | {name: columns for name in ("klon", "kfdia") if name in arrays})
    return folder


def subjects_of(group, options, scratch):
    models = options.models
    if group == "kernels":
        folders = [copy_of(ROOT / "examples" / name, scratch) for name in ("kernels", "large-kernels")]
        return found_in(folders, "gtscript", [], ["--domain", "9,8,30"])
    if group == "pyfv3":
        reading = ["-I", models / "NDSL", "--config", ROOT / "examples/pyfv3/plumbline.toml"]
        return found_in([copy_of(models / "PyFV3", scratch) / "pyFV3"], "gtscript", reading, [])
    if group == "icon4py":
        roots = sorted(copy_of(models / "icon4py/model", scratch).glob("**/src"))
        reading = [*(f"-I{root}" for root in roots), "-Dwpfloat=np.float64", "-Dvpfloat=np.float64"]
        return found_in(roots, "next", reading, [])
    if group == "cloudsc-gt4py":
        arrays = cloudsc_inputs(models, scratch, options.columns)
        path = copy_of(models / "gt4py-dwarf-p-cloudsc", scratch) / "src/cloudsc_gt4py/physics/_stencils/cloudsc.py"
        calling = ["--inputs", arrays / "inputs.npz", "--domain", f"{options.columns},1,138"]
        return found_in([path], "gtscript", ["--config", arrays / "plumbline.toml"], calling)
    arrays, source = cloudsc_inputs(models, scratch, options.columns, "--fortran"), models / "dwarf-p-cloudsc/src"
    path = copy_of(source / "cloudsc_fortran", scratch) / "cloudsc.F90"
    reading = ["-I", source / "common/include", "-I", source / "common/module"]
    return [Subject(path, "cloudsc", "fortran", reading, ["--inputs", arrays / "inputs.npz"])]


def plant_in(group, subjects, options, scratch):
    """The kinds take turns, and one that finds no place in a stencil waits for the next."""
    random = Random(f"{options.seed} {group}")
    single, other, double = (round(count * options.share) for count in COUNTS[group])
    known, unknown = mistakes.WITH_HYPOTHESIS, mistakes.WITHOUT_HYPOTHESIS
    wanted = [("single", [known[n % len(known)]]) for n in range(single)]
    wanted += [("other", [unknown[n % len(unknown)]]) for n in range(other)]
    wanted += [("double", random.sample(known, 2)) for _ in range(double)]
    random.shuffle(wanted), random.shuffle(subjects)
    planted, prepared = set(), None
    for turn in range(100 * len(wanted)):
        subject = subjects[turn // SLIPS_IN_A_STENCIL % len(subjects)]
        if subject is not prepared:
            prepared, runs = subject, subject.prepare(scratch)
        if not wanted:
            return
        sort, kinds = wanted.pop(0)
        tries = (subject.try_slips(kinds, random, options.fma) for _ in range(TRIES_FOR_A_SLIP * runs))
        result = next(filter(None, tries), None)
        if result and (key := json.dumps([result["stencil"], result["slips"]])) not in planted:
            planted.add(key)
            yield {"group": group, "sort": sort, **result}
        else:
            others = random.sample(unknown if sort == "other" else known, len(kinds))
            wanted.append((sort, others if random.random() < 0.2 else kinds))


def score_of(results):
    def share(key, within, combine=any):
        return np.mean([combine(rank is not None and rank <= within for rank in each[key]) for each in results])

    claimed = np.mean([bool(each["first"] and each["first"]["reproduces"]) for each in results])
    runs = max((each["search"] or {}).get("whole_runs", 0) for each in results)
    return (
        f"{len(results):4} slips: first {share('ranks', 1):4.0%}, among three {share('ranks', 3):4.0%}; "
        f"its very line first {share('exact', 1):4.0%}; all among three {share('ranks', 3, all):4.0%}; "
        f"reproduced {claimed:4.0%}; at most {runs:.0f} runs"
    )


def print_scores(slips):
    for sort in ("single", "other", "double"):
        for group in [*COUNTS, "all"] if sort == "single" else ["all"]:
            for build in ("ieee", "fma"):
                results = [each[build] for each in slips if each["sort"] == sort and group in (each["group"], "all")]
                if results := list(filter(None, results)):
                    print(f"{sort:7}{group:16}{build:5}{score_of(results)}")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--models",
        type=Path,
        help="a folder with dwarf-p-cloudsc, gt4py-dwarf-p-cloudsc, PyFV3, NDSL and icon4py [default: our kernels]",
    )
    parser.add_argument("--group", action="append", choices=COUNTS, dest="groups", help="may be repeated")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of slips")
    parser.add_argument("--columns", type=int, default=10, help="of CLOUDSC's data")
    parser.add_argument("--no-fma", action="store_false", dest="fma")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main():
    options, slips = parse_options(), []
    for group in options.groups or (COUNTS if options.models else ["kernels"]):
        with tempfile.TemporaryDirectory() as folder:
            for slip in plant_in(group, subjects_of(group, options, Path(folder)), options, Path(folder)):
                print(json.dumps(slip), flush=True)
                slips.append(slip)
    print_scores(slips)
    return 0 if slips else 1


if __name__ == "__main__":
    sys.exit(main())
