"""Measures what ten times the points, statements or fields cost in the oracle, the passes and the generated code."""

import json
import os
import resource
import subprocess
import tempfile
from pathlib import Path

PLUMBLINE = Path(__file__).parents[2] / "build/bin/plumbline"
REPEATS = 3

HEAD = """import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import BACKWARD, FORWARD, PARALLEL, Field, computation, interval

@gtscript.stencil(backend="debug")
def long(a: Field[np.float64], b: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t0 = a
"""

# Each makes `t{n}` from `t{m}`, the one before, in two statements.
STEPS = {
    "pointwise": """
        u{n} = t{m} * b
        t{n} = 0.25 * u{n} + a
""",
    "branches": """
        if t{m} > b:
            t{n} = 0.5 * t{m} + a
        else:
            t{n} = 0.25 * t{m} - b
""",
    "neighbours": """
        u{n} = a[1, 0, 0] * b + {n}.0 * a[0, -1, 0] / (b * b + 1.0)
        t{n} = 0.25 * t{m} + u{n}[0, 1, 0] - u{n}[-1, 0, 0]
""",
    "sweeps": """
    with computation({order}):
        with interval({first}):
            t{n} = t{m}
        with interval({rest}):
            t{n} = 0.25 * (t{n}[0, 0, {behind}] + t{m}) + b
""",
}
UP = {"order": "FORWARD", "first": "0, 1", "rest": "1, None", "behind": -1}
DOWN = {"order": "BACKWARD", "first": "-1, None", "rest": "0, -1", "behind": 1}


def write_stencil(folder, shape, statements):
    steps = statements // 2
    body = "".join(STEPS[shape].format(n=n, m=n - 1, **(UP if n % 2 else DOWN)) for n in range(1, steps + 1))
    path = folder / f"{shape}{statements}.py"
    path.write_text(f"{HEAD}{body}    with computation(PARALLEL), interval(...):\n        out = t{steps}\n")
    return path


def invoke(*arguments):
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    return subprocess.run([PLUMBLINE, *arguments], check=True, capture_output=True, env=environment).stdout


def cpu_seconds(*arguments):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        invoke(*arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(REPEATS))


def oracle(stencil, rows):
    """`ieee` and `bounds` together."""
    inputs, result = stencil.with_suffix(".in.npz"), stencil.with_suffix(".out.npz")
    domain = ["--domain", f"32,{rows},16", "--origin", "1,1,0"]
    invoke("run", stencil, *domain, "--arithmetic", "ieee", "--save-inputs", inputs, "-o", result)
    return cpu_seconds("compare", stencil, *domain, "--inputs", inputs, "--actual", result)


def passes(stencil):
    return cpu_seconds("emit", stencil, "-b", "cpu")


def generated(stencil, rows):
    """The seconds of a run, and of the first result."""
    options = ["--domain", f"256,{rows},16", "--sample", "1", "--repeats", "5", "--timeout", "10m", "--json"]
    result = json.loads(invoke("bench", stencil, "-b", "cpu", *options))["stencils"][0]["results"][0]
    return min(result["all_seconds"]), result["first_result_seconds"]


def ratios(folder, shape):
    few, many, most = (write_stencil(folder, shape, statements) for statements in (100, 1000, 10000))
    (run_few, build_few), (run_many, build_many) = generated(few, 32), generated(many, 32)
    oracle_few = oracle(few, 40)
    return [
        oracle(few, 400) / oracle_few,
        generated(few, 320)[0] / run_few,
        oracle(many, 40) / oracle_few,
        passes(most) / passes(many),  # On fewer, starting the program would hide them.
        build_many / build_few,
        run_many / run_few,
    ]


def write_wide_stencil(folder, shape, fields):
    names = [f"f{n}" for n in range(fields)]
    if shape == "sum":
        lines = [f"{names[0]} = {' + '.join(names[1:])}"]
    else:
        lines = [f"{out} = 0.5 * {a} + {a}[1, 0, 0]" for a, out in zip(names[::2], names[1::2])]
    parameters = ", ".join(f"{name}: Field[np.float64]" for name in names)
    body = "".join(f"        {line}\n" for line in lines)
    path = folder / f"{shape}{fields}.py"
    path.write_text(f"def wide({parameters}):\n    with computation(PARALLEL), interval(...):\n{body}")
    return path


def field_ratios(folder, shape):
    few, many = (generated(write_wide_stencil(folder, shape, fields), 32) for fields in (30, 300))
    return many[1] / few[1], many[0] / few[0]


def precision_ratio(folder):
    """No output survives that limit, so the lines are searched."""
    options = ["--precision", "32", "--max-error", "1e-12", "--domain", "8,8,40"]
    few, many = (cpu_seconds("explain", write_stencil(folder, "pointwise", n), *options) for n in (100, 1000))
    return many / few


def main():
    print("| Shape | Points: oracle | run | Statements: oracle | passes | first result | run |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for shape in STEPS:
            print(f"| {shape} |", *(f"{ratio:.1f} |" for ratio in ratios(Path(folder), shape)), flush=True)
        for shape in ("sum", "pairs"):
            print("fields, in {}: first result {:.1f}, run {:.1f}".format(shape, *field_ratios(Path(folder), shape)))
        print(f"statements, in explain --precision: {precision_ratio(Path(folder)):.1f}")


if __name__ == "__main__":
    main()
