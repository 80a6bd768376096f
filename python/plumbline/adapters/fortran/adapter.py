"""Puts Fortran through PSyclone, builds it with gfortran and runs it."""

import contextlib
import functools
import importlib
import importlib.metadata
import re
import subprocess
import warnings
from unittest import mock

from plumbline.adapters import seeding
from plumbline.adapters.compiler_errors import refusal
from plumbline.adapters.embedding import text_of
from plumbline.adapters.fortran import native
from plumbline.adapters.fortran.invokes import Algorithm
from plumbline.adapters.fortran.source import sources
from plumbline.adapters.fortran.transformations import DIRECTIVES, transform
from plumbline.adapters.job import Job, Node, Runner, failure_from, import_text, option, unsupported
from plumbline.adapters.routines.adapter import WARM_UP, Transformed
from plumbline.adapters.routines.toolchain import Toolchain

FAMILIES = {
    "inline": "calls within a module are inlined",
    "literals": "parameters give way to their values",
    "returns": "a conditional RETURN becomes an IF round the rest",
    "ranges": "whole arrays are written as sections",
    "matmul": "MATMUL becomes loops",
    "dot-product": "DOT_PRODUCT becomes a loop",
    "arrays": "array assignments become loops",
    "intrinsics": "SUM, PRODUCT, MINVAL and MAXVAL become loops",
    "abs": "ABS becomes an IF",
    "sign": "SIGN becomes an IF",
    "min-max": "MIN and MAX become IFs",
    "induction": "a variable that follows a loop's counter gives way to its formula",
    "fuse": "neighbouring loops are fused",
    "hoist": "invariant assignments leave their loops",
    "loop-bounds": "a loop's bounds are computed before it",
    "scalarise": "an array that only one iteration uses becomes a scalar",
    "chunk": "loops are chunked",
    "local-arrays": "local arrays move to the module",
    "openmp": "loops run in parallel, with reductions",
    "omp-target": "parallel loops run in OpenMP target regions, on the host",
    "acc-loops": "parallel loops run in OpenACC parallel regions, on the host",
    "acc-kernels": "loops run in OpenACC kernels regions, on the host",
}
FOR_GTSCRIPT = ["arrays", "intrinsics", "fuse", "hoist", "scalarise", "chunk", "openmp"]
# Directives of two models may not nest, so where there is a choice the seed makes it.
MODEL_OF_SEED = ["openmp"] * 10 + ["omp-target", "acc-loops", "acc-kernels"] * 2

LFRIC_LACKS = ["forward", "backward", "intervals", "ij-offset", "k-offset", "variable-k", "absolute-k", "level", "if"]
LFRIC_LACKS += ["select", "while", "for", "region", "scan", "partial-reduction", "data-dims", "table", "flat-field"]
LFRIC_LACKS += ["float32", "literal32", "integer", "bool-field", "narrow-int", "cast", "modulo", "rounding", "library"]

NATIVE = text_of("guards", "fortran/native")

SCRIPT = '''{native}

SOURCE = """\\
{module}"""
ENTRY = """\\
{entry}"""

{steps}
library = build_library([code, ENTRY], {flags})


def run(arrays, origins, domain):
    call_stencil(library, arrays, {{name: origins[name] for name in {parameters}}}, domain)
'''

LFRIC_SCRIPT = '''import os
{native}

{layer}

ALGORITHM = """\\
{algorithm}"""
FIELDS, SCALARS = {fields}, {scalars}

SOURCES = lfric_sources(ALGORITHM, len(FIELDS), len(SCALARS), {parallel!r}, fuse={fuse})
require_no_race(SOURCES[1])
os.environ.setdefault("OMP_NUM_THREADS", "3")
library = build_library(SOURCES, {flags})


def run(arrays, origins, domain):
    views = {{name: domain_of(array, origins[name], domain) for name, array in arrays.items()}}
    call_algorithm(library, FIELDS, SCALARS, views, int(np.prod(domain)))
'''


def flags_for(job: Job) -> list[str]:
    return ["-O2", "-fopenmp", *(["-ffp-contract=off"] if job.strict else [])]


def failure_of(error: Exception) -> Exception:
    if isinstance(error, subprocess.SubprocessError):
        return refusal("gfortran does not compile the result", re.sub("[‘’]", "'", str(error)))
    return failure_from(error, "refused")


def require_legal_fortran(job: Job) -> None:
    """Fortran forbids some constants that GTScript has, such as `1.0 / 0.0`, and that is no fault of PSyclone's."""
    try:
        native.build_library(list(sources(job, job.options["form"] == "arrays")), ["-O0"])
    except subprocess.SubprocessError as error:
        raise unsupported(f"gfortran rejects the stencil before it is transformed:\n{error}") from None


def versions(*more: str) -> str:
    banner = subprocess.run(["gfortran", "--version"], capture_output=True, text=True).stdout.split("\n")[0]
    return ", ".join([*(f"{package} {importlib.metadata.version(package)}" for package in more), banner])


class Psyclone(Transformed):
    """Takes a Fortran routine as the user wrote it, and a stencil as the Fortran that is emitted for it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name, self.families = name, [each for each in FAMILIES if name in (each, "all")]
        transform(WARM_UP, self.families, 0, False, None)

    def hello(self) -> Node:
        hello = super().hello()
        if self.name in ("all", "none", *FOR_GTSCRIPT):
            form = option("form", ["arrays", "loops"], "for GTScript: array syntax wherever it can be, or only loops")
            hello |= {"languages": ["fortran", "gtscript"], "remainder": "divisor", "wants": ["program", "steps"]}
            hello["options"].append(form)
        hello["options"] += seeding.switches({name: FAMILIES[name] for name in self.families})
        return {**hello, "version": versions("PSyclone")}

    def transformed(self, job: Job, source: str, script: list[str] | None) -> str:
        seed = int(job.options.get("seed", 0))
        names = [name for name in self.families if job.options[name] == "on"]
        if not job.routine:
            names = [name for name in names if name in FOR_GTSCRIPT]
        elif self.name == "all":
            names = [name for name in names if name not in DIRECTIVES or name == MODEL_OF_SEED[seed]]
        # A stencil's reductions have no order, but a DO loop has one.
        return transform(source, names, seed, not job.routine or job.policy in ("port", "fast"), script)

    def rewrite(self, job: Job, script: list[str] | None) -> str:
        return self.transformed(job, job.text, script)

    def flags_for_directives(self, code: str) -> list[str]:
        models = {"-fopenmp": "omp", "-fopenacc": "acc"}
        flags = [flag for flag, word in models.items() if re.search(rf"^ *!\${word} ", code, re.MULTILINE)]
        return flags + ["-foffload=disable"] * bool(flags)

    def stencil_sources(self, job: Job, script: list[str] | None) -> list[str]:
        module, entry = sources(job, job.options["form"] == "arrays")
        return [module if self.name == "none" else self.transformed(job, module, script), entry]

    def emit(self, job: Job, stage: str) -> str:
        if job.routine:
            return super().emit(job, stage)
        if stage == "code":
            return self.stencil_sources(job, None)[0]
        steps: list[str] = []
        with contextlib.suppress(Exception):  # The script then ends at the same step.
            self.stencil_sources(job, steps)
        module, entry = sources(job, job.options["form"] == "arrays")
        known = {"flags": flags_for(job), "parameters": list(job.parameters), "native": NATIVE}
        return SCRIPT.format(module=module, entry=entry, steps="\n".join(steps) or "code = SOURCE", **known)

    def build(self, job: Job) -> Runner:
        if job.routine:
            return super().build(job)
        try:
            library = native.build_library(self.stencil_sources(job, None), flags_for(job))
        except Exception as error:
            require_legal_fortran(job)
            raise failure_of(error) from None
        return lambda arrays, origins, domain: native.call_stencil(library, arrays, origins, domain)


def remember_built_ins() -> None:
    """PSyclone parses its table of built-ins anew for each call of one, which would take seconds for each program."""
    from psyclone.configuration import Config
    from psyclone.domain.lfric.lfric_builtins import BUILTIN_DEFINITIONS_FILE, BUILTIN_MAP
    from psyclone.parse import kernel

    Config.get().api = "lfric"
    factory, parse = kernel.BuiltInKernelTypeFactory, kernel.fpapi.parse
    with mock.patch.object(kernel.fpapi, "parse", functools.cache(parse)):
        names = [name for name in BUILTIN_MAP if "int_" not in name or "powint" in name]
        known = {name: factory(api="lfric").create(BUILTIN_MAP, BUILTIN_DEFINITIONS_FILE, name=name) for name in names}
    factory.create = lambda self, names, file, name: known[name.lower()]


class Lfric:
    builds_when_run = False

    def __init__(self) -> None:
        self.layer = importlib.import_module("plumbline.adapters.fortran.lfric_layer")
        remember_built_ins()

    def hello(self) -> Node:
        options = [
            option("parallel", ["serial", "openmp", "reproducible"], "how the loops over degrees of freedom run"),
            option("fuse", ["on", "off"], FAMILIES["fuse"]),
        ]
        declared = {"lacks": LFRIC_LACKS, "avoids": ["min-max"], "libm": "glibc", "wants": ["program"]}
        return {"version": versions("PSyclone"), "options": options, **declared}

    def emit(self, job: Job, stage: str) -> str:
        algorithm, parallel, fuse = Algorithm(job), job.options["parallel"], job.options["fuse"] == "on"
        if stage == "code":
            made = self.layer.lfric_sources(
                algorithm.text(), len(algorithm.fields), len(algorithm.scalars), parallel, fuse
            )
            return f"{algorithm.text()}\n{made[1]}"
        originals = {safe: name for name, safe in algorithm.names.items() if job.fields[name]["extent"]}
        return LFRIC_SCRIPT.format(
            native=NATIVE,
            layer=text_of("fortran/lfric_layer"),
            algorithm=algorithm.text(),
            fields=[originals.get(name, f"({name})") for name in algorithm.fields],
            scalars=[originals.get(name, f"({name})") for name in algorithm.scalars],
            parallel=parallel,
            fuse=fuse,
            flags=flags_for(job),
        )

    def build(self, job: Job) -> Runner:
        text = self.emit(job, "script")
        try:
            run: Runner = import_text(text).run
        except Exception as error:
            raise failure_of(error) from None
        return run


def make_adapter(name: str) -> Psyclone | Lfric:
    warnings.simplefilter("ignore")
    Toolchain.find("gfortran")
    return Lfric() if name == "lfric" else Psyclone(name)
