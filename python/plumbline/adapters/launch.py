"""Starts an adapter, as `python launch.py FAMILY NAME`, in any environment: Plumbline need not be installed there."""

import importlib
import json
import os
import shlex
import sys
import types
from pathlib import Path

# For each family: its adapter, and what pip must install for it.
FAMILIES = {
    "gt4py": ("cartesian.adapter", "gt4py"),
    "gt4py-next": ("field_view.adapter", "gt4py"),
    "psyclone": ("fortran.adapter", "psyclone numpy"),
    "loki": ("loki.adapter", "loki-ifs"),
    "gfortran": ("routines.adapter", "numpy"),
    "flang": ("routines.adapter", "numpy"),
}


def load_package() -> None:
    """Only this package joins the environment, and not the packages that lie beside it."""
    here = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != here]
    package = types.ModuleType("plumbline")
    package.__path__ = [str(here.parent)]
    sys.modules["plumbline"] = package


def prepare_process() -> None:
    """Compilers leave caches in the current folder, and their threads must not starve a campaign's other jobs."""
    work = Path(os.environ["TMPDIR"], "work")
    work.mkdir()
    os.chdir(work)
    for name in ("GT_CACHE_ROOT", "GT_CACHE_DIR_NAME"):  # The user's cache holds builds with other flags.
        os.environ.pop(name, None)
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)
    for name, value in {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive", "OPENBLAS_NUM_THREADS": "1"}.items():
        os.environ.setdefault(name, value)


def main(family: str, name: str) -> None:
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    load_package()
    prepare_process()
    module, packages = FAMILIES[family]
    try:
        server = importlib.import_module("plumbline.adapters.serve")
        adapter = importlib.import_module(f"plumbline.adapters.{module}").make_adapter(name)
    except ModuleNotFoundError as error:
        reason = f"`{error.name}` is not installed; run: {shlex.quote(sys.executable)} -m pip install {packages}"
    except Exception as error:
        reason = " ".join(str(error).split()) or repr(error)
    else:
        server.serve(adapter, replies)
        return
    for line in sys.stdin:
        print(json.dumps({"id": json.loads(line)["id"], "status": "unavailable", "message": reason}), file=replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
