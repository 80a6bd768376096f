"""Campaigns on generated Fortran, through the real compilers."""

import json
from pathlib import Path

from conftest import FINDINGS, plumbline

STRIDES = ["--features=stride,no-where,no-call,no-allocatable", "--statements=2", "--jobs=1"]


def test_generated_routines_pass_on_gfortran():
    report = plumbline("fuzz", "-b", "gfortran", "--programs=24", "--jobs=1", "--out=c")
    assert report["passed"] == 24
    assert json.loads(Path("c/campaign.json").read_bytes())["language"] == "fortran"


def test_a_fault_is_shrunk_blamed_and_reproduced():
    campaign = ["-b", "psyclone:arrays", *STRIDES, "--programs=40", "--max-findings=1", "--out=c"]
    (finding,) = plumbline("fuzz", *campaign, status=1)["findings"]
    assert finding["pass"] == "arrays" and finding["shrunk"] and finding["statements"] <= 3
    assert plumbline("verify", finding["path"], "-b", finding["backend"], status=1)["verdict"] == finding["verdict"]
    assert plumbline("replay", finding["path"], "-b", "psyclone:none")["findings"]


def test_a_known_fault_costs_its_pass_and_not_its_constructs():
    faults = [*FINDINGS.glob("psyclone-array-assignment-*"), *FINDINGS.glob("psyclone-openmp-*")]
    known = [f"--known={each}" for each in faults]
    report = plumbline("fuzz", "-b", "psyclone:all", *STRIDES, *known, "--programs=7", "--out=c")
    assert report["passed"] == report["features"]["stride"] == 7
