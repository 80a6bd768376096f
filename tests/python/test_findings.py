"""The faults in `examples/findings` stand in the releases that `./dev` installs, and are theirs."""

import json
import re
import subprocess
import sys

import pytest
from conftest import FINDINGS, ROOT, plumbline

ALL = sorted(FINDINGS.iterdir())

# Runs a script, and says so if one call of a generated stencil has used a second of CPU time on its few points.
WATCH_FOR_A_HANG = """
import itertools, os, runpy, signal, sys, traceback
samples = itertools.count(1)
def look(_, frame):
    in_stencil = any(".gt_cache" in each.filename and each.name == "run" for each in traceback.extract_stack(frame))
    if in_stencil and next(samples) == 10:
        print("it hangs", flush=True)
        os._exit(1)
signal.signal(signal.SIGVTALRM, look)
signal.setitimer(signal.ITIMER_VIRTUAL, 0.1, 0.1)
runpy.run_path(sys.argv[1], run_name="__main__")
"""


def found_in(finding):
    return json.loads((finding / "case.json").read_bytes())["found"]


def complaint_in(message):
    """The exception and its words, or else a compiler's error. The names of generated files vary."""
    if raised := re.match(r"(?:\w+: )?(\w+) in \w+: (.*)", message):
        return raised[1], re.sub(r" \(m_\w+\.py, line \d+\)| on written fields.*", "", raised[2]).strip()
    return "Error", re.search(r"Error: (.*)", message)[1]


QUICK = [finding for finding in ALL if not re.match(r"gt4py:(gt|dace)", found_in(finding)["backend"])]


def test_the_manual_lists_each():
    listed = re.findall(r"\(\.\./examples/findings/([\w-]+)\)", (ROOT / "docs/findings.md").read_text())
    assert sorted(listed) == [finding.name for finding in ALL]


def test_each_is_shrunk_and_so_steers_a_campaign():
    for finding in ALL:
        assert found_in(finding)["shrunk"], finding.name


def test_our_own_backend_agrees_with_the_oracle_on_each():
    assert len(plumbline("verify", FINDINGS, "-b", "cpu")["stencils"]) == len(ALL)


def test_each_still_fails_as_it_did():
    hangs = [finding for finding in QUICK if found_in(finding)["verdict"] == "timed-out"]
    others = [finding for finding in QUICK if finding not in hangs]
    replayed = plumbline("replay", *others, status=1)["findings"]
    replayed += plumbline("replay", *hangs, "--timeout=1s", status=1)["findings"]
    for finding, now in zip(others + hangs, replayed, strict=True):
        found = found_in(finding)
        assert now["verdict"] == found["verdict"], finding.name
        if found["verdict"] == "wrong":
            assert f"`{now['fields'][0]['name']}` is wrong at {now['fields'][0]['count']} point" in found["report"]
        elif found["verdict"] != "timed-out":
            assert complaint_in(now["message"]) == complaint_in(found["report"]), finding.name


@pytest.mark.parametrize("finding", QUICK, ids=lambda finding: finding.name)
def test_the_script_shows_the_fault_without_plumbline(finding):
    found = found_in(finding)
    watch = ["-c", WATCH_FOR_A_HANG] if found["verdict"] == "timed-out" else []
    done = subprocess.run(
        [sys.executable, "-I", *watch, finding / "show.py"], capture_output=True, text=True, timeout=120
    )
    assert done.returncode != 0
    if watch:
        assert done.stdout.endswith("it hangs\n"), done.stderr
    elif found["verdict"] == "wrong":
        assert "and should be" in done.stdout, done.stderr
    else:
        exception, words = complaint_in(found["report"])
        assert f"{exception}: {words}" in done.stderr, done.stderr
