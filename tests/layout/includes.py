"""Fails on an include that points the wrong way. Each folder that is given may use those before it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# What the order would allow, and why it must not be.
BARRED = {
    ("interp", "front"): "the oracle knows only the tree",
    ("codegen", "front"): "the optimiser knows only the tree",
    ("codegen", "interp"): "a backend shares no arithmetic with the oracle",
    ("cpu", "interp"): "a backend shares no arithmetic with the oracle",
    ("gpu", "interp"): "a backend shares no arithmetic with the oracle",
    ("gpu", "cpu"): "the two backends check each other",
    ("verify", "codegen"): "a verdict must not depend on the optimiser",
    ("front/python", "front/gtscript"): "the Python reader serves other languages too",
}


def fault_in(file, included, folders):
    """Both are paths from the root."""
    own, other = file.split("/")[0], included.split("/")[0]
    if other not in folders or not (ROOT / included).is_file():
        return "an include names a file of the product from the root"
    if folders.index(other) > folders.index(own):
        return f"{own}/ comes before {other}/"
    if re.fullmatch(r"interp/\w+\.h", file) and included.count("/") > 1:
        return "what a node means depends on no schedule, arithmetic or observer"
    for (user, used), reason in BARRED.items():
        if file.startswith(user + "/") and included.startswith(used + "/"):
            return reason
    return None


def faults_below(folders):
    include = rf'\s*#\s*include\s*(?:"(.*?)"|<((?:{"|".join(folders)})/.*?)>)'
    for path in sorted(
        path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".h", ".cpp")
    ):
        file = path.relative_to(ROOT).as_posix()
        for number, line in enumerate(path.read_text().splitlines(), 1):
            match = re.match(include, line)
            if match and (fault := fault_in(file, match[1] or match[2], folders)):
                yield f"{file}:{number}: {line}: {fault}"


def main(folders):
    assert fault_in("interp/scalar.h", "codegen/plan.h", folders) and fault_in("cpu/x.cpp", "interp/scalar.h", folders)
    faults = list(faults_below(folders))
    print("\n".join(faults))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
