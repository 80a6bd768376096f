"""The package as users install it, far from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from conftest import CASES, ROOT


def run(*words, env=None):
    outside = {name: value for name, value in os.environ.items() if name not in ("PLUMBLINE", "PYTHONPATH")}
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, env={**outside, **(env or {})})
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def build_wheel():
    """From the committed files, as for `pip install git+URL`. The compiler's cache of the checkout's own build serves
    this one too, since it has the same compiler and relative paths."""
    is_checkout = (ROOT / ".git").exists()
    env = {
        **({"CMAKE_CXX_COMPILER_LAUNCHER": "ccache"} if shutil.which("ccache") else {}),
        "CXX": os.environ.get("CXX", "c++"),
        "CCACHE_BASEDIR": str(Path.cwd() if is_checkout else ROOT),
        "TMPDIR": str(Path.cwd()),
    }
    options = ["--no-deps", "--no-cache-dir", "--wheel-dir=dist", "--config-settings=build-dir=build-wheel"]
    run(sys.executable, "-m", "pip", "wheel", *options, f"git+{ROOT.as_uri()}" if is_checkout else ROOT, env=env)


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
    build_wheel()
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", *Path("dist").iterdir(), "pytest")
    check_installation()
    assert "--plumbline" in run("env/bin/pytest", "--help")
