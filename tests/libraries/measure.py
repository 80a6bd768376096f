"""Measures the worst error of each maths function that a backend calls, over the function's whole range."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
FUNCTIONS = "cbrt exp log log10 gamma erf erfc sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split()
NAMES = [*FUNCTIONS, "power"]
TYPES = {"float64": np.float64, "float32": np.float32}


def stencil(kind):
    outputs = "".join(f", x_{name}: F, o_{name}: F" for name in NAMES)
    body = "".join(f"        o_{name} = {name}(x_{name})\n" for name in FUNCTIONS)
    return (
        "import numpy as np\nfrom gt4py.cartesian.gtscript import Field\n\n"
        f"F = Field[np.{kind}]\n\n\ndef functions(y: F{outputs}):\n"
        f"    with computation(PARALLEL), interval(...):\n{body}        o_power = x_power ** y\n"
    )


def inputs(kind, count, seed=0):
    """Every binade, the ranges in which results overflow or underflow, and the neighbours of zeros and poles."""
    random, info, part = np.random.default_rng(seed), np.finfo(TYPES[kind]), count // 8
    sign = random.choice([-1.0, 1.0], part)
    tiny = sign * 2.0 ** random.uniform(-info.nmant, 0, part)
    x = np.concatenate(
        [
            sign * 2.0 ** random.uniform(info.minexp - info.nmant, info.maxexp - 0.001, part),
            sign * 2.0 ** random.uniform(-30, 30, part),
            *(random.uniform(-most, most, part) for most in (2, 30, 190, 750)),
            random.integers(-40, 4, part) + tiny,
            random.integers(-400, 400, part) * np.pi / 2 + tiny,
        ]
    ).astype(kind)
    with np.errstate(all="ignore"):
        to_any_size = random.uniform(info.minexp - info.nmant, info.maxexp, x.size) / np.log2(abs(x))
    y = np.where(random.random(x.size) < 0.5, to_any_size, random.uniform(-4, 4, x.size))
    y = np.nan_to_num(np.where(x < 0, np.round(y), y), posinf=1, neginf=1).astype(kind)
    arrays = {"y": y, **{f"x_{name}": x for name in NAMES}, **{f"o_{name}": np.zeros_like(x) for name in NAMES}}
    return {name: array.reshape(-1, 8, 1) for name, array in arrays.items()}


def ulps_between(a, b):
    """Infinite where just one is NaN."""
    whole = np.int64 if a.dtype == np.float64 else np.int32
    ranks = [np.copysign(abs(each).view(whole).astype(np.longdouble), each) for each in (a, b)]
    return np.where(
        np.isnan(a) | np.isnan(b), np.where(np.isnan(a) == np.isnan(b), 0, np.inf), abs(ranks[0] - ranks[1])
    )


def results(program, folder, *options):
    command = [program, "run", "functions.py", "--inputs", "in.npz", "--output", "out.npz", *options]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with np.load(folder / "out.npz") as arrays:
        return dict(arrays)


def without_nan(given, right):
    """Julia throws where the result is NaN. 1 lies in every function's domain."""
    return given | {f"x_{name}": np.where(np.isnan(right[f"o_{name}"]), 1, given[f"x_{name}"]) for name in NAMES}


def report(options, backend, folder, given, right):
    np.savez(folder / "in.npz", **given)
    theirs = results(options.program, folder, "--backend", backend)
    for name in NAMES:
        is_asked = given[f"x_{name}"] != 1
        errors = np.where(is_asked, ulps_between(theirs[f"o_{name}"], right[f"o_{name}"]), 0).ravel()
        worst = errors.argmax()
        print(f"  {name:6} {float(errors[worst]):6g} ulp at {given[f'x_{name}'].ravel()[worst]}", flush=True)


def measure(options, kind, folder):
    given = inputs(kind, options.arguments)
    (folder / "functions.py").write_text(stencil(kind))
    np.savez(folder / "in.npz", **given)
    right = results(options.program, folder, "--arithmetic", "ieee")
    for backend in options.backends:
        print(f"{backend}, {kind}")
        report(options, backend, folder, without_nan(given, right) if backend.startswith("julia:") else given, right)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backends", nargs="+", metavar="BACKEND")
    parser.add_argument("--arguments", type=int, default=1 << 20, help="for each function and type")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/plumbline")
    options = parser.parse_args()
    for kind in TYPES:
        with tempfile.TemporaryDirectory() as folder:
            measure(options, kind, Path(folder))


if __name__ == "__main__":
    main()
