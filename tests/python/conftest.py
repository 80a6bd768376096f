import json
import os
import subprocess
from pathlib import Path

import pytest
from plumbline.command import executable

pytest_plugins = ["pytester"]

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "examples/cases"
FINDINGS = ROOT / "examples/findings"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plumbline(*arguments, status=0, env=None):
    words = [executable(), "--json", *map(str, arguments)]
    done = subprocess.run(words, capture_output=True, text=True, env={**os.environ, **(env or {})})
    report = json.loads(done.stdout)
    assert done.returncode == status, report["printed"] + done.stderr
    return report


def verdicts(report):
    """By the name of the case or stencil: each backend's verdict."""
    return {Path(each["path"]).stem: [r["verdict"] for r in each.get("results", [])] for each in report["stencils"]}
