"""The package as users install it, far from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CASES, ROOT


def run(*words, env=None):
    outside = {name: value for name, value in os.environ.items() if name not in ("PLUMBLINE", "PYTHONPATH")}
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, env={**outside, **(env or {})})
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def build_options(base):
    """With the compiler and relative paths of the checkout's own build, the compiler's cache serves this one too."""
    launcher = {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache"} if shutil.which("ccache") else {}
    return ["--config-settings=build-dir=build-wheel"], {
        **launcher,
        "CXX": os.environ.get("CXX", "c++"),
        "CCACHE_BASEDIR": str(base),
        "TMPDIR": str(Path.cwd()),
    }


def check_installation():
    shutil.copytree(CASES / "ext-for-loop", "case")
    assert "identical" in run("env/bin/plumbline", "verify", "case", "--backend", "cpu")
    assert "identical" in run(
        "env/bin/plumbline", "verify", "case", "--backend", "gt4py:debug", "--python", sys.executable
    )
    script = "import plumbline, plumbline.lang; print(plumbline.__file__, sorted(plumbline.run('case')))"
    place = Path(run("env/bin/python", "-c", script).split()[0]).parent
    assert Path.cwd() in place.parents and (place / "py.typed").exists()


def test_a_wheel():
    options, env = build_options(ROOT)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir=dist", *options, ROOT, env=env)
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", *Path("dist").iterdir(), "pytest")
    check_installation()
    assert "--plumbline" in run("env/bin/pytest", "--help")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_a_git_url():
    options, env = build_options(Path.cwd())
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", *options, f"git+{ROOT.as_uri()}", env=env)
    check_installation()
