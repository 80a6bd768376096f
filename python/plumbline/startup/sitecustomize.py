"""`plumbline record` puts this folder first on the path, so that each Python of its command starts to record."""

import importlib
import importlib.machinery
import importlib.util
import json
import os
import sys


def import_own_package(folder: str) -> None:
    """The program's environment need not have it, nor have this release."""
    spec = importlib.util.spec_from_file_location("plumbline", os.path.join(folder, "__init__.py"))
    assert spec and spec.loader
    sys.modules["plumbline"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["plumbline"])


def give_way(folder: str) -> None:
    """The environment may have a `sitecustomize` of its own."""
    sys.path[:] = [each for each in sys.path if os.path.abspath(each) != folder]
    if importlib.machinery.PathFinder.find_spec("sitecustomize"):
        del sys.modules["sitecustomize"]
        importlib.import_module("sitecustomize")


def start() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    if "PLUMBLINE_RECORD" in os.environ:
        import_own_package(os.path.dirname(folder))
        importlib.import_module("plumbline.recorder").start(**json.loads(os.environ["PLUMBLINE_RECORD"]))
    give_way(folder)


if __name__ == "sitecustomize":
    start()
