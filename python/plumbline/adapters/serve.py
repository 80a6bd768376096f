"""The adapter's side of the backend protocol.

Importing a compiler takes seconds, so this process does that once and forks a worker for each program. A crash or a
hang then costs only the worker, and no program sees what another left behind.
"""

import functools
import gc
import json
import multiprocessing
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TextIO

import numpy as np

from plumbline.adapters.job import (
    Adapter,
    Arrays,
    Failure,
    Job,
    Node,
    Origins,
    PolicyAdapter,
    Runner,
    Timer,
    TimingAdapter,
    failure_from,
)
from plumbline.values import save_arrays

PROTOCOL = 1
# An expression may nest 500 deep, and emitters take several frames for each level.
RECURSION_LIMIT = 20_000


def origins_of(job: Job, origin: list[int] | dict[str, list[int]]) -> Origins:
    """Each parameter's origin on its own axes."""
    if isinstance(origin, dict):
        return {name: tuple(origin.get(name, ())) for name in job.parameters}
    return {name: tuple(origin["IJK".index(axis)] for axis in field["axes"]) for name, field in job.parameters.items()}


def read_case(job: Job, request: Node) -> tuple[Arrays, Origins, tuple[int, ...]]:
    """A Fortran routine has its arrays' lower bounds for origins. Only GTScript has a domain."""
    folder = Path(request["case"])
    with np.load(folder / "inputs.npz") as inputs:
        arrays = dict(inputs)
    if job.routine:
        return arrays, Job.of(request).lower_bounds, ()
    if job.signature:
        return arrays, job.origins, ()
    case = json.loads((folder / "case.json").read_bytes())
    return arrays, origins_of(job, case["origin"]), tuple(case["domain"])


def run_case(job: Job, run: Runner, request: Node) -> Node:
    arrays, origins, domain = read_case(job, request)
    run(arrays, origins, domain)
    save_arrays(request["output"], arrays)
    return {}


def time_case(job: Job, timer: Timer, build_seconds: float, request: Node) -> Node:
    """Only one result is judged, so a run whose result differs from the first's ends the turn, and counts alone."""
    run = timer(*read_case(job, request))
    first_result_seconds = build_seconds + run()[0]
    seconds: list[float] = []
    results: set[tuple[int, ...]] = set()
    while len(seconds) < request["repeats"] and len(results) < 2:
        took, arrays = run()
        seconds.append(took)
        results.add(tuple(hash(array.ravel("K").tobytes()) for array in arrays.values()))
    save_arrays(request["output"], arrays)
    return {"seconds": seconds[-1:] if len(results) > 1 else seconds, "first_result_seconds": first_result_seconds}


def build(adapter: Adapter, job: Job) -> Callable[[Node], Node]:
    """Something that serves a request, and gives the answer's further keys."""
    if job.timed and isinstance(adapter, TimingAdapter):
        start = time.perf_counter()
        timer = adapter.build_timer(job)
        return functools.partial(time_case, job, timer, time.perf_counter() - start)
    return functools.partial(run_case, job, adapter.build(job))


def work(adapter: Adapter, job: Job, requests: Connection) -> None:
    gc.disable()
    run = None
    while True:
        request = requests.recv()
        try:
            if run is None:
                run = build(adapter, job)
            if not adapter.builds_when_run:
                requests.send({"status": "built"})
            requests.send({"status": "ok", **run(request)})
        except Failure as failure:
            requests.send(failure.reply)
        except Exception as error:
            if run is None:
                requests.send({"status": "unavailable", "message": f"a fault in Plumbline's adapter: {error!r}"})
            else:
                requests.send(failure_from(error, "crashed").reply)


class Worker:
    def __init__(self, adapter: Adapter, job: Job) -> None:
        self.job = job
        self.connection, far_end = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("fork").Process(target=work, args=(adapter, job, far_end))
        self.process.start()
        far_end.close()

    def answer(self, request: Node) -> Iterator[Node]:
        self.connection.send(request)
        reply = self.receive(None)
        if reply["status"] == "built":
            yield reply
            reply = self.receive(request["timeout"])
        yield reply

    def receive(self, timeout: float | None) -> Node:
        if not self.connection.poll(timeout):
            return {"status": "timed-out", "message": f"it was stopped after {timeout:g} s"}
        try:
            reply: Node = self.connection.recv()
            return reply
        except (EOFError, ConnectionError):
            self.process.join()
        code = self.process.exitcode or 0
        how = f"was ended by signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exited with status {code}"
        return {"status": "crashed", "message": f"it {how}"}

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()
        for entry in Path().iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def emitted(adapter: Adapter, request: Node) -> Node:
    try:
        return {"status": "ok", "text": adapter.emit(Job.of(request), request["stage"])}
    except Exception as error:
        return failure_from(error, "refused").reply


def policy_for(adapter: Adapter, request: Node) -> Node:
    try:
        return {"policy": adapter.policy(request["options"]) if isinstance(adapter, PolicyAdapter) else "contract"}
    except Failure as failure:
        return failure.reply


def serve(adapter: Adapter, replies: TextIO) -> None:
    sys.setrecursionlimit(RECURSION_LIMIT)
    hello = {"protocol": PROTOCOL, "emits": ["script", "code"], **adapter.hello()}
    gc.freeze()
    worker = None
    for line in sys.stdin:
        request = json.loads(line)
        if request["request"] != "run":
            answer = policy_for if request["request"] == "policy" else emitted
            reply = hello if request["request"] == "hello" else answer(adapter, request)
            print(json.dumps({"id": request["id"], **reply}), file=replies)
            continue
        job = Job.of(request)
        if worker and worker.job != job:
            worker.stop()
            worker = None
        worker = worker or Worker(adapter, job)
        for reply in worker.answer(request):
            print(json.dumps({"id": request["id"], **reply}), file=replies)
        if reply["status"] != "ok":
            worker.stop()
            worker = None
