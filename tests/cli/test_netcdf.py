"""Data files whose axes have names. netCDF's own `ncgen` and `ncdump` stand for the user's model."""

import subprocess

import numpy as np
from support import CommandTest

Q = np.arange(24.0).reshape(2, 3, 4)
TYPES = {"float64": "double", "float32": "float", "int32": "int", "int8": "byte"}


class Netcdf(CommandTest):
    def setUp(self):
        super().setUp()
        self.file = self.stencil("q: Field, out: Field, dt: float", "out = q * dt + K")
        self.expected = Q * 2 + np.arange(4)

    def netcdf(self, name, kind="nc4", attributes="", **variables):
        """Each variable is the names of its dimensions and an array."""
        lengths, declared, data = {}, "", ""
        for variable, (dimensions, array) in variables.items():
            array = np.asarray(array)
            lengths.update(zip(dimensions.split(), array.shape))
            shape = f"({', '.join(dimensions.split())})" if dimensions else ""
            declared += f"{TYPES[array.dtype.name]} {variable}{shape};\n"
            data += f"{variable} = {', '.join(map(repr, array.ravel().tolist()))};\n"
        sizes = "".join(f"{dimension} = {length};\n" for dimension, length in lengths.items())
        text = f"netcdf x {{\ndimensions:\n{sizes}variables:\n{declared}{attributes}\ndata:\n{data}}}"
        subprocess.run(["ncgen", "-k", kind, "-o", self.folder / name], input=text, text=True, check=True)
        return name

    def inputs(self, dimensions, q, **options):
        return self.netcdf("in.nc", q=(dimensions, q), out=(dimensions, 0 * q), dt=("", 2.0), **options)

    def assert_read(self, *options):
        out = self.output_of(self.file, "--inputs", *options)["out"]
        np.testing.assert_array_equal(out, self.expected.T if "KJI" in options else self.expected)

    def refused(self, *options):
        return self.refusal("run", self.file, "-o", "never.npz", "--inputs", *options)

    def test_axes_are_matched_by_name_in_every_format(self):
        for kind in ("nc3", "nc6", "nc5", "nc4", "nc7"):
            self.assert_read(self.inputs("time lev lat lon", Q.T[None], kind=kind))
        self.assert_read(self.inputs("y z_interface x", Q.transpose(1, 2, 0)))

    def test_axes_without_known_names_are_never_guessed(self):
        inputs = self.inputs("a b c", Q.T)
        self.assertIn("--dimension NAME=I", self.refused(inputs))
        self.assert_read(inputs, "--axes", "KJI")
        self.assert_read(inputs, "--dimension", "c=I", "--dimension", "b=J", "--dimension", "a=K")
        self.assertIn("two of them are I", self.refused(self.inputs("x lon z", Q)))
        self.assertIn("contradict", self.refused(self.inputs("lev b c", Q.T), "--axes", "IJK"))
        self.assertIn("--select Time=N", self.refused(self.inputs("Time y x", Q.T), "--axes", "KJI"))
        self.assertIn("`tme`", self.refused(self.inputs("x y z", Q), "--select", "tme=0"))

    def test_data_dimensions_of_one_length_are_never_guessed(self):
        self.file = self.stencil("m: gtscript.Field[IJK, (np.float64, (2, 2))], out: Field", "out = m[0, 0, 0][0, 1]")
        self.netcdf("in.nc", m=("q p z y x", Q.reshape(2, 2, 1, 2, 3)), out=("z y x", np.zeros((1, 2, 3))))
        self.assertIn("--dimension NAME=0", self.refused("in.nc", "--axes", "IJK"))
        out = self.output_of(self.file, "--inputs", "in.nc", "--dimension", "p=0")["out"]
        np.testing.assert_array_equal(out, Q.reshape(2, 2, 1, 2, 3)[1, 0].T)

    def test_results_are_written_as_the_inputs_were_and_no_report_goes_stale(self):
        self.save("in.npz", q=Q.T, result=0 * Q.T, dt=2.0)
        options = [self.file, "--inputs", "in.npz", "--axes", "KJI", "--variable", "out=result"]
        np.testing.assert_array_equal(self.output_of(*options)["result"], self.expected.T)
        self.plumbline("compare", *options, "--actual", "out.npz", "--junit", "j.xml", "--sample", 4, "--seed", 3)
        self.assertIn("on a sample", (self.folder / "j.xml").read_text())
        self.refusal("compare", *options, "--actual", "missing.npz", "--junit", "j.xml")
        self.assertIn('errors="1"', (self.folder / "j.xml").read_text())

    def test_a_savepoint_and_a_rank_are_picked(self):
        stack = np.zeros((2, 3, *Q.shape))
        stack[1, 2] = Q
        self.netcdf(
            "in.nc",
            qin=("savepoint rank dim_qin_0 dim_qin_1 dim_qin_2", stack),
            out=("savepoint rank dim_out_0 dim_out_1 dim_out_2", stack),
            dt=("savepoint rank", np.array([[0, 0, 0], [0, 0, 2.0]])),
        )
        options = ["in.nc", "--variable", "q=qin", "--axes", "IJK"]
        self.assertIn("--savepoint N", self.refused(*options))
        self.assertIn("has no rank 3", self.refused(*options, "--savepoint", 1, "--rank", 3))
        self.assertIn("--variable q=NAME", self.refused("in.nc", "--axes=IJK", "--savepoint=0", "--rank=0"))
        self.assert_read(*options, "--savepoint", 1, "--rank", 2)

    def test_what_has_lost_digits_or_bytes_is_refused(self):
        self.assertIn("float32", self.refused(self.inputs("x y z", Q.astype(np.float32))))
        self.assertIn("scale_factor", self.refused(self.inputs("x y z", Q, attributes="q:scale_factor = 2.;")))
        for kind in ("nc3", "nc4"):
            path = self.folder / self.inputs("x y z", Q, kind=kind)
            path.write_bytes(path.read_bytes()[:-64])
            self.assertIn("bad-netcdf", self.refused("in.nc"))
        self.assertFalse((self.folder / "never.npz").exists())

    def test_compare_reads_results_in_another_order(self):
        inputs = self.inputs("x y z", Q)
        self.netcdf("right.nc", out=("lev lat lon", self.expected.T))
        self.assertEqual(self.json("compare", self.file, "--inputs", inputs, "--actual", "right.nc")["points"], 24)
        self.expected[1, 2, 3] += 1e-9
        self.netcdf("wrong.nc", out=("lev lat lon", self.expected.T))
        report = self.json("compare", self.file, "--inputs", inputs, "--actual", "wrong.nc", status=1)
        self.assertEqual(report["fields"][0]["worst"]["point"], [1, 2, 3])

    def test_what_is_written_reads_back(self):
        parameters = (
            "v: gtscript.Field[IJK, (np.float32, (2, 2))], k: gtscript.Field[K, np.int64], on: gtscript.Field[bool]"
        )
        file = self.stencil(parameters + ", out: Field", "out = v[1, 0, 0][0, 1] * k if on else v[0, 0, 0][1, 0]")
        self.plumbline("run", file, "-o", "out.nc", "--save-inputs", "in.nc")
        self.assert_same_bits(self.output_of(file, "--inputs", "in.nc"), self.output_of(file))
        self.json("compare", file, "--inputs", "in.nc", "--actual", "out.nc")
        header = subprocess.run(["ncdump", "-h", self.folder / "in.nc"], capture_output=True, text=True).stdout
        self.assertIn("float v(i, j, k_80, data_0, data_1)", header)

    def test_an_npz_that_looks_transposed_is_named(self):
        self.save("in.npz", q=Q.T, out=Q, dt=2.0)
        self.assertIn("maybe-transposed", self.plumbline("run", self.file, "--inputs", "in.npz", "-o", "o.npz").stderr)
        self.assert_read("in.npz", "--axes", "q=KJI")
        self.save("in.npz", q=np.ones((7, 3, 3)), out=np.ones((7, 3, 3)), dt=2.0)
        self.assertIn("maybe-transposed", self.plumbline("run", self.file, "--inputs", "in.npz", "-o", "o.npz").stderr)
        self.assertEqual(
            self.plumbline("run", self.file, "--inputs", "in.npz", "-o", "o.npz", "--axes", "IJK").stderr, ""
        )
