"""The faults in `examples/findings` stand in the releases that `./dev` installs, and are theirs."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from conftest import FINDINGS, ROOT, plumbline
from plumbline.adapters.routines.toolchain import COMMANDS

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


# Runs each script in a process of its own, but imports the transformers only once, since that takes seconds.
RUN_EACH = """
import os, runpy, sys
import loki.transformations, psyclone.transformations
for number, script in enumerate(sys.argv[1:]):
    if os.fork() == 0:
        for stream in (1, 2):
            os.dup2(os.open(f"{number}.{stream}", os.O_WRONLY | os.O_CREAT), stream)
        runpy.run_path(script, run_name="__main__")
        sys.exit()
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def case_in(finding):
    return json.loads((finding / "case.json").read_bytes())


def found_in(finding):
    return case_in(finding)["found"]


def complaint_in(message):
    """The exception and its words, or else a compiler's error. The names of generated files vary."""
    if raised := re.match(r"(?:\w+: )?(\w+) in \w+: (.*)", message):
        varying = r" \(m_\w+\.py, line \d+\)| on written fields.*|(?<=depth exceeded).*|(?<= object) at 0x.*"
        return f"{raised[1]}: {re.sub(varying, '', raised[2])}".strip(": ")
    return re.search(r"Error: .*|(?<=\): ).*", message)[0]


HAS_FLANG = any(map(shutil.which, COMMANDS["flang"]))
LEFT_OUT = r"julia|gt4py(-next)?:(gt|dace)" + ("" if HAS_FLANG else "|flang")
QUICK = [finding for finding in ALL if not re.match(LEFT_OUT, found_in(finding)["backend"])]

FORTRAN = [finding for finding in QUICK if (finding / "kernel.f90").exists()]


@pytest.fixture(scope="module")
def fortran_scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    command = [sys.executable, "-I", "-c", RUN_EACH, *(finding / "show.py" for finding in FORTRAN)]
    statuses = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.split()
    return {
        finding: subprocess.CompletedProcess([], int(status), *((folder / f"{n}.{to}").read_text() for to in (1, 2)))
        for n, (finding, status) in enumerate(zip(FORTRAN, statuses, strict=True))
    }


def test_the_manual_lists_each():
    listed = re.findall(r"\(\.\./examples/findings/([\w-]+)\)", (ROOT / "docs/findings.md").read_text())
    assert sorted(listed) == [finding.name for finding in ALL]


def test_each_is_shrunk_and_so_steers_a_campaign():
    for finding in ALL:
        assert found_in(finding)["shrunk"], finding.name


def test_our_own_backend_agrees_with_the_oracle_on_each():
    stencils = [finding for finding in ALL if (finding / "stencil.py").exists() and "language" not in case_in(finding)]
    assert len(plumbline("verify", *stencils, "-b", "cpu")["stencils"]) == len(stencils)


@pytest.mark.skipif(not HAS_FLANG, reason="flang is not installed")
def test_flang_agrees_with_the_oracle_where_gfortran_does_not():
    theirs = [finding for finding in FORTRAN if finding.name.startswith("gfortran")]
    assert len(plumbline("replay", *theirs, "-b", "flang")["findings"]) == len(theirs) > 0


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
def test_the_script_shows_the_fault_without_plumbline(finding, request):
    found = found_in(finding)
    watch = ["-c", WATCH_FOR_A_HANG] if found["verdict"] == "timed-out" else []
    if finding in FORTRAN:
        done = request.getfixturevalue("fortran_scripts")[finding]
    else:
        command = [sys.executable, "-I", *watch, finding / "show.py"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0
    if watch:
        assert done.stdout.endswith("it hangs\n"), done.stderr
    elif found["verdict"] == "wrong":
        assert "and should be" in done.stdout, done.stderr
    else:
        complaint = complaint_in(found["report"])
        if "DSLError: Invalid call" in done.stderr:  # It takes the words of its cause, and hides that one's name.
            complaint = complaint.partition(": ")[2]
        assert complaint and complaint in done.stderr, done.stderr
