"""Puts a routine's source through Loki, and tells what Loki declines from what it gets wrong."""

import importlib.metadata
import logging
import re
import warnings
from collections.abc import Iterable
from typing import Any

import loki

from plumbline.adapters import seeding
from plumbline.adapters.job import Job, Node, option, root_of, unsupported
from plumbline.adapters.loki import families
from plumbline.adapters.routines.adapter import STEP_FILE, WARM_UP, Transformed

HORIZONTAL = {
    "index": ("jl", "the counter of the loops over columns"),
    "size": ("klon", "the arrays' extent along the columns"),
    "lower": ("kidia", "the first column"),
    "upper": ("kfdia", "the last column"),
}
# Loki has no type of exception for what it knows that it cannot do, and after this warning it goes on regardless.
DECLINES = re.compile(r"Cannot resolve procedure call.*|Procedure definition not found|No \w+ variable matching.*")
ADMITS = re.compile(r"Bounds shifts through association is currently not supported")


class Admissions(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if admitted := ADMITS.search(record.getMessage()):
            raise unsupported(f"Loki says: {admitted[0]}")


class Loki(Transformed):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.families = [each for each in families.FAMILIES if name in (each, "all")]

    def hello(self) -> Node:
        hello = super().hello()
        hello["options"] += seeding.switches({name: families.FAMILIES[name].summary for name in self.families})
        if self.name == "scc":
            hello["options"] += [{**option(key, [name], why), "open": True} for key, (name, why) in HORIZONTAL.items()]
        return {**hello, "version": f"Loki {version()}, {hello['version']}"}

    def switched_on(self, options: dict[str, str]) -> list[str]:
        return [name for name in self.families if options[name] == "on"]

    def policy(self, options: dict[str, str]) -> str:
        by_flags = super().policy(options)
        return "port" if any(families.FAMILIES[name].regroups for name in self.switched_on(options)) else by_flags

    def steps(self, job: Job, routines: list[Any]) -> Iterable[str]:
        if self.name != "scc":
            return families.steps(job.text, routines, self.switched_on(job.options), int(job.options.get("seed", 0)))
        names = [(each.parent and each.parent.name.lower(), each.name.lower()) for each in routines]
        return families.single_column_steps(names.index((job.routine["module"], job.routine["name"])), job.options)

    def rewrite(self, job: Job, script: list[str] | None) -> str:
        names: dict[str, Any] = {"SOURCE": job.text}

        def run(step: str) -> None:
            if script is not None:
                script.append(step)
            exec(compile(step, STEP_FILE, "exec"), names)

        try:
            run(families.READ)
            for step in self.steps(job, names["routines"]):
                run(step)
        except Exception as error:
            if declined := DECLINES.search(str(root_of(error))):
                raise unsupported(f"Loki declines: {declined[0]}") from None
            raise
        run(families.WRITE)
        return str(names["code"])


def version() -> str:
    for package in ("loki-ifs", "loki"):
        try:
            return importlib.metadata.version(package)
        except importlib.metadata.PackageNotFoundError:
            pass
    return "of unknown version"


def make_adapter(name: str) -> Loki:
    warnings.simplefilter("ignore")
    if not hasattr(loki, "Sourcefile"):
        raise RuntimeError("the package `loki` here is not ECMWF's; uninstall it, and install `loki-ifs`")
    logger = logging.getLogger("Loki")
    logger.handlers, logger.propagate = [Admissions()], False
    logger.setLevel(logging.WARNING)
    exec(f"{families.READ}\n{families.WRITE}", {"SOURCE": WARM_UP})
    return Loki(name)
