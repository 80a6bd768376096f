"""The faults in `examples/findings` stand in the releases that `./dev` installs, and are theirs."""

import json
import re
import subprocess
import sys

import pytest
from conftest import FINDINGS, ROOT, plumbline

ALL = sorted(FINDINGS.iterdir())


def takes_long_to_build(finding):
    return re.match(r"gt4py:(gt|dace)", json.loads((finding / "case.json").read_bytes())["found"]["backend"])


QUICK = [finding for finding in ALL if not takes_long_to_build(finding)]


def test_the_manual_lists_each():
    listed = re.findall(r"\(\.\./examples/findings/([\w-]+)\)", (ROOT / "docs/findings.md").read_text())
    assert sorted(listed) == [finding.name for finding in ALL]


def test_each_is_shrunk_and_so_steers_a_campaign():
    for finding in ALL:
        assert json.loads((finding / "case.json").read_bytes())["found"]["shrunk"], finding.name


def test_our_own_backend_agrees_with_the_oracle_on_each():
    assert len(plumbline("verify", FINDINGS, "-b", "cpu")["stencils"]) == len(ALL)


def test_they_still_fail():
    assert plumbline("replay", *QUICK, "--timeout=10s", status=1)["still_failing"] == len(QUICK)


@pytest.mark.parametrize("finding", QUICK, ids=lambda finding: finding.name)
def test_the_script_shows_the_fault_without_plumbline(finding):
    found = json.loads((finding / "case.json").read_bytes())["found"]
    command = [sys.executable, "-I", finding / "show.py"]
    if found["verdict"] == "timed-out":
        with pytest.raises(subprocess.TimeoutExpired):
            subprocess.run(command, timeout=20)
        return
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0
    if found["verdict"] == "wrong":
        assert "and should be" in done.stdout, done.stderr
    elif exception := re.match(r"\w+: (\w+) in ", found["report"]):
        assert exception[1] in done.stderr
    else:
        assert "Error:" in done.stderr and "Traceback" not in done.stdout, done.stderr
