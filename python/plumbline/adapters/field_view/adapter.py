"""One of the backends of gt4py.next. It gets a program of that language as it is, and GTScript translated."""

import importlib
import importlib.metadata
import os
import shutil
import warnings

from plumbline.adapters.compiler_errors import refusal
from plumbline.adapters.field_view import own_text, toolchains
from plumbline.adapters.field_view.module import Module
from plumbline.adapters.job import Arrays, Failure, Job, Node, Origins, Runner, failure_from, import_text

LACKS = [
    "forward",
    "backward",
    "variable-k",
    "absolute-k",
    "while",
    "runtime-bound",
    "region",
    "scan-loop",
    "reduction",
]
BUILD_TIMEOUT = 900


class FieldView:
    def __init__(self, name: str) -> None:
        self.name = name
        self.is_compiled = name in ("gtfn", "dace")
        self.builds_when_run = name != "embedded"

    def hello(self) -> Node:
        version = f"GT4Py {importlib.metadata.version('gt4py')}"
        if self.name == "dace":
            version += f", DaCe {importlib.metadata.version('dace')}"
        hello = {"version": version, "lacks": LACKS, "favours": ["fold"], "remainder": "divisor"}
        return {
            **hello,
            "languages": ["next", "gtscript"],
            "options": toolchains.OPTIONS[self.name],
            "wants": ["program", "unrolled"],
            "strict": self.name != "dace",  # DaCe chooses its own flags.
            "build_timeout": BUILD_TIMEOUT,
            "pack": 8 if self.is_compiled else 1,
        }

    def emit(self, job: Job, stage: str) -> str:
        return own_text.script_for(job, self.name) if job.signature else Module(job).text(self.name)

    def build(self, job: Job) -> Runner:
        if job.strict:
            os.environ["CXXFLAGS"] = "-fPIC -O2 -ffp-contract=off"
        if job.signature:
            return own_text.build(job, self.name)
        text = self.emit(job, "script")
        try:
            module = import_text(text)
        except Exception as error:
            raise failure_from(error, "refused", "parse") from None
        if job.stop_after:
            raise Failure("accepted")

        def run(arrays: Arrays, origins: Origins, domain: tuple[int, ...]) -> None:
            try:
                module.run(arrays, origins, domain)
            except module.OutOfBounds as error:
                raise failure_from(error, "crashed") from None
            except Exception as error:
                if "error: " in str(error) and self.is_compiled:
                    raise refusal("the generated C++ does not compile", str(error)) from None
                raise failure_from(error, "refused" if self.is_compiled else "crashed") from None

        return run


def make_adapter(name: str) -> FieldView:
    warnings.simplefilter("ignore")
    os.environ["GT4PY_BUILD_JOBS"] = "0"
    os.environ["GT4PY_BUILD_CACHE_DIR"] = os.getcwd()
    importlib.import_module("gt4py.next")
    if name == "dace":
        importlib.import_module("gt4py.next.program_processors.runners.dace")
    if name in ("gtfn", "dace") and not shutil.which(os.environ.get("CXX", "c++").split()[0]):
        raise RuntimeError("there is no C++ compiler; run: apt-get install g++")
    return FieldView(name)
