"""`python -m plumbline.script FINDING > show.py` writes a script that shows a fault with its compiler alone."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from plumbline.command import InputError, invoke

CHECK = """
actual = arrays[{name!r}][{position}].item()
print("{name}{index} is", actual, "and should be {expected}")
raise SystemExit(0 if {test} else 1)
"""


def array_text(array: np.ndarray) -> str:
    if array.size > 1 and array.tobytes() == array.flat[0].tobytes() * array.size:
        return f"np.full({array.shape}, {array.flat[0].item()!r}, np.{array.dtype.type.__name__})"
    return f"np.array({array.tolist()!r}, np.{array.dtype.type.__name__})"


def check_text(field: dict[str, Any], origin: list[int], is_fortran: bool) -> str:
    worst = field["worst"]
    index = (*(at + by for at, by in zip(origin or [0] * len(worst["point"]), worst["point"])), *worst["indices"])
    lo, hi = worst["allowed"]
    test = f"{lo} <= actual <= {hi}" + (" or actual != actual" if worst["may_be_nan"] else "")
    if lo == hi == worst["actual"]:
        test = f"repr(actual) == {repr(lo)!r}"  # Only the sign of a zero is wrong.
    # The script of a Fortran routine has the lower bounds that are not 1.
    position = f"tuple(np.subtract({index}, LOWER.get({field['name']!r}, 1)))" if is_fortran and index else index
    return CHECK.format(name=field["name"], index=index, position=position, expected=worst["ieee"], test=test)


def inputs_of(finding: Path, is_fortran: bool) -> dict[str, np.ndarray]:
    """The file of a Fortran case may leave out what the routine only writes."""
    with tempfile.TemporaryDirectory() as folder:
        if is_fortran:
            invoke("run", [finding], save_inputs=Path(folder, "inputs.npz"), output=Path(folder, "out.npz"))
        with np.load(Path(folder if is_fortran else finding, "inputs.npz")) as inputs:
            return dict(inputs)


def script_for(finding: Path, backend: str | None = None) -> str:
    """It exits with 0 only if the fault is gone."""
    case = json.loads((finding / "case.json").read_bytes())
    backend = backend or case["found"]["backend"]
    policy = case.get("found", {}).get("policy")
    judged = invoke("verify", [finding], backend=backend, policy=policy)
    if judged.status != 1:
        raise InputError(f"{backend} does not fail on {finding}: its verdict is {judged.verdict}")
    call = judged.data["stencils"][0]
    version = invoke("backends", [backend]).data["backends"][0]["detail"]
    module = invoke("emit", [finding], backend=backend, policy=policy, after="script").data["text"]
    is_fortran = not (finding / "stencil.py").exists()
    arrays = inputs_of(finding, is_fortran)
    origins = {name: tuple(call["origin"].get(name, ())) for name in arrays}

    lines = [f"# {line}" for line in (*case.get("why", "").splitlines(), f"Seen with {version}.")]
    lines += [module, "", "nan, inf = np.nan, np.inf", "arrays = {"]
    lines += [f"    {name!r}: {array_text(array)}," for name, array in arrays.items()]
    lines += ["}", f"run(arrays, {origins}, {tuple(call['domain'] or ())})"]
    fields = call["results"][0]["fields"]
    check = check_text(fields[0], call["origin"].get(fields[0]["name"], []), is_fortran) if fields else "\n"
    return "\n".join(lines) + check


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m plumbline.script", description=__doc__)
    parser.add_argument("finding", type=Path)
    parser.add_argument("--backend", help="in place of the finding's own")
    options = parser.parse_args()
    try:
        sys.stdout.write(script_for(options.finding, options.backend))
    except (InputError, OSError, KeyError, json.JSONDecodeError) as error:
        parser.exit(2, f"error: {options.finding} is no finding that fails here: {error}\n")


if __name__ == "__main__":
    main()
