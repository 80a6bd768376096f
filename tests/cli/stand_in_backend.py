"""A backend for the tests of the protocol. It has the oracle run each case, and misbehaves as its arguments say."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

plumbline, log, hello, *habits = sys.argv[1:]


def answer(request):
    if request["request"] == "hello":
        return {"protocol": 1, **json.loads(hello)}
    text = Path(request["case"], "stencil.py").read_text()
    if any(habit.startswith("parse:") and habit[6:] in text for habit in habits):
        return {"status": "unsupported", "stage": "parse"}
    if request.get("stop_after"):
        return {"status": "accepted"}
    with open(log, "a") as file:
        print(os.getpid(), text.count("\n"), "def packed" in text, json.dumps(request["options"]), file=file)
    for habit in habits:
        kind, _, word = habit.partition(":")
        if word not in text or kind == "takes":
            continue
        if kind == "crash":
            print("the last words", file=sys.stderr, flush=True)
            os.abort()
        if kind == "pause":
            pids = f"{os.getpid()} {os.getpgrp()}"
            subprocess.run(f"kill -STOP {pids}; sleep 0.3; kill -CONT {pids}", shell=True)
        if kind == "hang":
            time.sleep(1000)
        if kind in ("refused", "unsupported", "nonsense"):
            return {"status": kind, "message": "no"}
        if kind == "idle":
            return {"status": "ok"}
    words = [plumbline, "run", request["case"], "--arithmetic=ieee", "--output", request["output"]]
    if subprocess.run(words, capture_output=True).returncode != 0:
        np.savez(request["output"])
    arrays = dict(np.load(request["output"]))
    for kind, _, word in (habit.partition(":") for habit in habits):
        if kind == "wrong" and word in text:
            arrays = {name: (array + 1).astype(array.dtype) for name, array in arrays.items()}
        if kind == "flatten":
            arrays = {name: array.ravel() for name, array in arrays.items()}
    np.savez(request["output"], **arrays)
    seconds = [json.loads(habit.partition(":")[2]) for habit in habits if habit.startswith("takes:")]
    return {"status": "ok", "seconds": seconds * request.get("repeats", 0)}


for line in sys.stdin:
    request = json.loads(line)
    if "noisy" in habits:
        sys.stdout.buffer.write(b'\xff\n{"id": 0, "status": "refused"}\n[1]\n' + b"x" * 200_000 + b"\nbuilding {... ")
        sys.stdout.buffer.flush()
        print("y" * 200_000, file=sys.stderr)
    print(json.dumps({**answer(request), "id": request["id"]}), flush=True)
