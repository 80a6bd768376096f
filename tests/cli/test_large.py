"""Stencils that are larger, in one way each, than any that the fuzzer generates."""

import shutil
import unittest

from support import CommandTest

OURS = ("--backend", "cpu", "--backend", "cuda-sim")


class LargeTest(CommandTest):
    def sum_of_fields(self, count, annotation, subscript=""):
        parameters = ", ".join(f"a{n}: {annotation}" for n in range(count))
        terms = [f"a{n}{subscript}" for n in range(count)]
        groups = (" + ".join(terms[first : first + 100]) for first in range(0, count, 100))
        return self.stencil(f"out: Field, {parameters}", "out = " + " + ".join(f"({group})" for group in groups))

    def test_more_strides_than_a_kernel_has_arguments(self):
        annotation = f"gtscript.Field[IJK, (np.float64, {(2, 3) + (1,) * 14})]"
        file = self.sum_of_fields(28, annotation, f"[0, 1, 0]{[1, 2] + [0] * 14}")
        self.assertIn("strides[", self.plumbline("emit", file, "--backend", "cuda").stdout)
        self.assertEqual(self.json("verify", file, "-b", "cuda-sim", "--domain", "3,2,2")["verdict"], "identical")

    def test_more_arrays_than_a_kernel_has_arguments(self):
        command = ("verify", self.sum_of_fields(504, "Field"), "-b", "cuda-sim", "--domain", "1,1,1")
        self.assertIn("unsupported: one statement uses 505 arrays", self.plumbline(*command, status=3).stdout)

    def assert_deep_expression_verifies(self, compiler):
        file = self.stencil("a: Field, out: Field", "out = " + " + ".join(f"a[{n % 3}, 0, 0]" for n in range(480)))
        report = self.json("verify", file, *OURS, "--domain", "3,2,2", env={"PLUMBLINE_CXX": compiler})
        self.assertEqual(report["verdict"], "identical")

    def test_an_expression_near_the_limit_of_depth(self):
        self.assert_deep_expression_verifies("c++")

    @unittest.skipUnless(shutil.which("clang++"), "clang++ is not installed")
    def test_an_expression_deeper_than_clang_takes_by_default(self):
        self.assert_deep_expression_verifies("clang++")

    def test_offsets_wider_than_a_rim_on_a_domain_wider_than_a_tile(self):
        body = """
            t = a[40, -30, 0]
            u = t[-20, 9, 0] + t[4, 0, 0]
            v = u[4, 4, 0] + u[-4, -4, 0]
            out = v + v[1, 0, 0]
            """
        file = self.stencil("a: Field, out: Field", body)
        self.assertEqual(self.json("verify", file, *OURS, "--domain", "330,19,2")["verdict"], "identical")
