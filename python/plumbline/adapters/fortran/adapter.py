"""Emits Fortran, puts it through PSyclone, builds it with gfortran and runs it."""

import contextlib
import functools
import importlib
import importlib.metadata
import re
import shutil
import subprocess
import warnings
from unittest import mock

from plumbline.adapters.compiler_errors import refusal
from plumbline.adapters.embedding import text_of
from plumbline.adapters.fortran import native
from plumbline.adapters.fortran.invokes import Algorithm
from plumbline.adapters.fortran.source import sources
from plumbline.adapters.job import Job, Node, Runner, failure_from, import_text, option

TRANSFORMATIONS = {
    "arrays": "array assignments become loops",
    "intrinsics": "SUM, MINVAL and MAXVAL become loops",
    "fuse": "neighbouring loops are fused",
    "hoist": "invariant assignments leave their loops",
    "scalarise": "an array that only one iteration uses becomes a scalar",
    "chunk": "loops are chunked",
    "openmp": "loops run in parallel, with reductions",
}

LFRIC_LACKS = ["forward", "backward", "intervals", "ij-offset", "k-offset", "variable-k", "absolute-k", "level", "if"]
LFRIC_LACKS += ["select", "while", "for", "region", "scan", "partial-reduction", "data-dims", "table", "flat-field"]
LFRIC_LACKS += ["float32", "literal32", "integer", "bool-field", "narrow-int", "cast", "modulo", "rounding", "library"]

NATIVE = text_of("guards", "fortran/native")

SCRIPT = '''{native}

from psyclone.psyir import nodes, transformations
from psyclone.psyir.backend.fortran import FortranWriter
from psyclone.psyir.frontend.fortran import FortranReader

SOURCE = """\\
{module}"""
ENTRY = """\\
{entry}"""

tree = FortranReader().psyir_from_source(SOURCE)
{steps}
library = build_library([FortranWriter()(tree), ENTRY], {flags})


def run(arrays, origins, domain):
    call_stencil(library, arrays, {{name: origins[name] for name in {parameters}}}, domain)
'''

LFRIC_SCRIPT = '''{native}

{layer}

ALGORITHM = """\\
{algorithm}"""
FIELDS, SCALARS = {fields}, {scalars}

SOURCES = lfric_sources(ALGORITHM, len(FIELDS), len(SCALARS), {parallel!r}, fuse={fuse})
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


def versions(*more: str) -> str:
    banner = subprocess.run(["gfortran", "--version"], capture_output=True, text=True).stdout.split("\n")[0]
    return ", ".join([*(f"{package} {importlib.metadata.version(package)}" for package in more), banner])


class Fortran:
    builds_when_run = False

    def __init__(self, name: str) -> None:
        self.kinds = list(TRANSFORMATIONS) if name == "all" else [] if name == "none" else [name]
        self.psyclone = importlib.import_module("plumbline.adapters.fortran.transformations") if self.kinds else None

    def hello(self) -> Node:
        options = [option("form", ["arrays", "loops"], "array syntax wherever it can be, or only loop nests")]
        if self.psyclone:
            options.append(
                option("seed", [str(n) for n in range(16)], "the order of the transformations, and their places")
            )
        options += [option(kind, ["on", "off"], TRANSFORMATIONS[kind]) for kind in self.kinds]
        version = versions("PSyclone") if self.psyclone else versions()
        declared = {"libm": "glibc", "remainder": "divisor", "wants": ["program", "steps"]}
        return {"version": version, "options": options, **declared}

    def transformed(self, job: Job, steps: list[str]) -> list[str]:
        module, entry = sources(job, job.options["form"] == "arrays")
        kinds = [kind for kind in self.kinds if job.options[kind] == "on"]
        return [
            self.psyclone.transform(module, kinds, int(job.options["seed"]), steps) if self.psyclone else module,
            entry,
        ]

    def emit(self, job: Job, stage: str) -> str:
        if stage == "code":
            return self.transformed(job, [])[0]
        steps: list[str] = []
        with contextlib.suppress(Exception):  # The script then ends at the same step.
            self.transformed(job, steps)
        module, entry = sources(job, job.options["form"] == "arrays")
        known = {"flags": flags_for(job), "parameters": list(job.parameters)}
        return SCRIPT.format(module=module, entry=entry, steps="\n".join(steps), native=NATIVE, **known)

    def build(self, job: Job) -> Runner:
        try:
            library = native.build_library(self.transformed(job, []), flags_for(job))
        except Exception as error:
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
            option("fuse", ["on", "off"], TRANSFORMATIONS["fuse"]),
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


def make_adapter(name: str) -> Fortran | Lfric:
    warnings.simplefilter("ignore")
    adapter = Lfric() if name == "lfric" else Fortran(name)
    if not shutil.which("gfortran"):
        raise RuntimeError("there is no `gfortran`; run: apt-get install gfortran")
    return adapter
