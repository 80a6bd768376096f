"""Builds a stencil with one of GT4Py's cartesian backends, and runs it."""

import functools
import importlib.metadata
import importlib.util
import os
import shlex
import subprocess
import sys
import warnings
from typing import Any

import gt4py
from gt4py.cartesian import backend as backends

from plumbline.adapters.cartesian import releases
from plumbline.adapters.cartesian.driver import PLACES, script
from plumbline.adapters.cartesian.excerpt import Entangled, Excerpt, excerpt
from plumbline.adapters.cartesian.timing import timed_run
from plumbline.adapters.cartesian.toolchain import Toolchain
from plumbline.adapters.job import Failure, Job, Node, Runner, Timer, failure_from, import_text, option

# GridTools' time grows with fields and loop nests, which a pack's programs share, and DaCe's with statements.
PROGRAMS_IN_A_GRIDTOOLS_PACK, PROGRAMS_IN_ANOTHER_PACK = 128, 24
BUILD_TIMEOUT = 900

EXPERIMENT = """
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, Field

@gtscript.stencil(backend={backend!r}, format_source=False)
def experiment(a: Field[np.float64], b: Field[np.float64]):
    with computation(FORWARD), interval(...):
        {statement}
"""


def definition_of(job: Job) -> Excerpt:
    """As it was written if that can be, so that GT4Py's own inlining is tested; else as Plumbline prints it."""
    if job.source:
        try:
            return excerpt(job.source["text"], job.source["stencil"], job.source["definitions"])
        except Entangled:
            pass
    name = job.program["name"]
    try:
        return excerpt(job.text, name, {})
    except Entangled:  # It is called as one of its imports is.
        return excerpt(job.text.replace(f"\ndef {name}(", f"\ndef {name}_("), f"{name}_", {})


class Cartesian:
    builds_when_run = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.on_gpu = "gpu" in name or name == "cuda"
        self.toolchain = None if name in ("debug", "numpy") else Toolchain(self.on_gpu)
        self.lacks = releases.newer_features()
        self.lacks += [
            feature for feature in releases.EXPERIMENTS if feature not in self.lacks and self.lacks_now(feature)
        ]

    def lacks_now(self, feature: str) -> bool:
        """Asks GT4Py, so that a release that gains the feature is tested on it."""
        if self.on_gpu:
            # Asking would start CUDA in this process, and then its forks could not use it.
            return not self.name.startswith("dace")
        text = EXPERIMENT.format(backend=self.name, statement=releases.EXPERIMENTS[feature])
        try:
            self.load(text, "generate", f"experiment_{feature.replace('-', '_')}")
        except Failure as failure:
            return failure.reply["status"] == "unsupported"
        return False

    def hello(self) -> Node:
        version = f"GT4Py {gt4py.__version__}"
        if self.name.startswith("dace"):
            version += f", DaCe {importlib.metadata.version('dace')}"
        options = (
            [] if self.on_gpu else [option("storage", list(PLACES), "GT4Py's own allocator, or NumPy's in that order")]
        )
        hello: Node = {"version": version, "options": options, "build_timeout": BUILD_TIMEOUT, "times": not self.on_gpu}
        # DaCe computes whole powers as products, whatever its flags.
        hello.update(strict=not self.name.startswith("dace"), large=bool(self.toolchain))
        if not self.toolchain:
            hello["libm"] = "numpy"
        else:
            hello.update(self.packing(self.toolchain), version=f"{version}, {' or '.join(self.toolchain.versions)}")
            options.append(option("opt-level", ["3", "1", "0"], "the compiler's -O"))
            if "compiler" in hello["pack_options"]:
                options.append(option("compiler", ["default", "clang"], "the C++ compiler"))
        return {**hello, "lacks": self.lacks, "avoids": ["signed-modulo"], "wants": ["lowered", "program", "source"]}

    def packing(self, toolchain: Toolchain) -> Node:
        # GCC spends longer on the code that it does not optimise away, and Clang is quicker still.
        with_clang = toolchain.clang and not self.on_gpu
        quickest = {"opt-level": "0", "compiler": "clang"} if with_clang else {"opt-level": "1"}
        dense = self.name.startswith("gt:cpu")
        size = PROGRAMS_IN_A_GRIDTOOLS_PACK if dense else PROGRAMS_IN_ANOTHER_PACK
        return {"pack": size, "dense_packs": dense, "pack_options": quickest}

    def emit(self, job: Job, stage: str) -> str:
        definition = definition_of(job)
        return definition.text if stage == "code" else script(job, definition, self.name, self.on_gpu)

    def build(self, job: Job) -> Runner:
        run: Runner = self.build_module(job).run
        if job.stop_after:
            raise Failure("accepted")
        return run

    def build_timer(self, job: Job) -> Timer:
        return functools.partial(timed_run, self.build_module(job))

    def build_module(self, job: Job) -> Any:
        releases.require_known_words(definition_of(job).text)
        # They reach the compiler through `cxx.py`, since GT4Py reads its own settings only when it is imported.
        flags = [f"-O{job.options.get('opt-level', 3)}", *(["-ffp-contract=off"] if job.strict else [])]
        if job.timed:
            flags += os.environ.get("GT4PY_EXTRA_COMPILE_OPT_FLAGS", "-march=native").split()
        os.environ["PLUMBLINE_CXX_FLAGS"] = " ".join(flags)
        if self.toolchain and job.options.get("compiler") == "clang":
            os.environ["PLUMBLINE_CXX"] = self.toolchain.clang
        return self.load(self.emit(job, "script"), job.stop_after, precompile=not job.timed)

    def load(self, text: str, stop_after: str, name: str = "generated", precompile: bool = True) -> Any:
        if self.toolchain:
            self.toolchain.prepare(stop_after, precompile)
        try:
            return import_text(text, name)
        except (Exception, SystemExit) as error:  # setuptools exits when a compiler fails.
            raise (
                self.toolchain.failure(error) if self.toolchain else failure_from(error, "refused", "generate")
            ) from None


def make_adapter(name: str) -> Cartesian:
    warnings.simplefilter("ignore")
    pip = f"{shlex.quote(sys.executable)} -m pip install"
    if name.startswith("dace") and not importlib.util.find_spec("dace"):
        raise RuntimeError(f"DaCe is not installed; run: {pip} --pre 'gt4py[dace]=={gt4py.__version__}'")
    if name not in backends.REGISTRY:
        raise RuntimeError(f"GT4Py {gt4py.__version__} has no backend `{name}`; it has {', '.join(backends.REGISTRY)}")
    if "gpu" in name or name == "cuda":
        if not importlib.util.find_spec("cupy"):
            raise RuntimeError(f"CuPy is not installed; run: {pip} cupy-cuda12x (or the one for your CUDA)")
        # In a process of its own, since a fork of one that has started CUDA cannot use it.
        probe = [sys.executable, "-c", "import cupy; cupy.zeros(1)"]
        if (done := subprocess.run(probe, capture_output=True, text=True)).returncode != 0:
            raise RuntimeError(f"CuPy finds no GPU: {done.stderr.splitlines()[-1]}")
    return Cartesian(name)
