"""Runs the `plumbline` program, which $PLUMBLINE names, as a user would."""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PLUMBLINE = os.environ.get("PLUMBLINE", str(ROOT / "build/bin/plumbline"))
CASES = ROOT / "examples/cases"
KERNELS = ROOT / "examples/kernels"

HEADER = """\
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, IJ, IJK, PARALLEL, K, computation, interval, sqrt

Field = gtscript.Field[np.float64]
Ints = gtscript.Field[np.int32]
"""


def load(path):
    with np.load(path) as archive:
        return dict(archive)


def stencil_text(parameters, body, name="s", block="computation(PARALLEL), interval(...)"):
    lines = textwrap.indent(textwrap.dedent(body).strip(), " " * 8)
    return f'\n@gtscript.stencil(backend="numpy")\ndef {name}({parameters}):\n    with {block}:\n{lines}\n'


class CommandTest(unittest.TestCase):
    """Each test works in a folder of its own."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="plumbline test "))
        self.addCleanup(shutil.rmtree, self.folder)

    def plumbline(self, *arguments, status=0, env=None):
        done = subprocess.run(
            [PLUMBLINE, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr)
        return done

    def json(self, *arguments, status=0, env=None):
        report = json.loads(self.plumbline(*arguments, "--json", status=status, env=env).stdout)
        self.assertEqual(next(iter(report)), "verdict")
        return report

    def refusal(self, *arguments):
        """What is said about bad input."""
        return self.plumbline(*arguments, status=2).stderr

    def stencil(self, parameters, body, file="s.py", **options):
        path = self.folder / file
        path.parent.mkdir(exist_ok=True)
        path.write_text(HEADER + stencil_text(parameters, body, **options))
        return file

    def save(self, name, /, **arrays):
        np.savez(self.folder / name, **arrays)
        return name

    def output_of(self, *arguments):
        self.plumbline("run", *arguments, "--output", "out.npz")
        return load(self.folder / "out.npz")

    def copy_case(self, name, **changes):
        folder = Path(shutil.copytree(CASES / name, self.folder / name, dirs_exist_ok=True))
        manifest = json.loads((folder / "case.json").read_text())
        (folder / "case.json").write_text(json.dumps({**manifest, **changes}))
        return folder

    def assert_same_bits(self, actual, expected):
        self.assertEqual(sorted(actual), sorted(expected))
        for name, array in expected.items():
            self.assertEqual((actual[name].dtype, actual[name].shape), (array.dtype, array.shape), name)
            self.assertEqual(actual[name].tobytes(), array.tobytes(), name)
