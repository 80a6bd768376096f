"""gt4py.next, read and run by the oracle. The expected values are worked out here, without GT4Py."""

import textwrap

import numpy as np
from support import ROOT, CommandTest, load

MIXING = ROOT / "examples/next/mixing.py"
HEADER = """\
import enum
from typing import NamedTuple

import gt4py.next as gtx
from gt4py.next import astype, broadcast, float32, float64, int32, max_over, min_over, neighbor_sum, where
from gt4py.next.ffront.experimental import as_offset, concat_where

Cell = gtx.Dimension("Cell")
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))
C2CDim = gtx.Dimension("C2C", kind=gtx.DimensionKind.LOCAL)
C2C = gtx.FieldOffset("C2C", source=Cell, target=(Cell, C2CDim))
Column = gtx.Field[gtx.Dims[K], float64]
Counts = gtx.Field[gtx.Dims[K], int32]
Cells = gtx.Field[gtx.Dims[Cell], float64]
Sparse = gtx.Field[gtx.Dims[Cell, C2CDim], float64]

@gtx.scan_operator(axis=K, forward=True, init=0.0)
def total(above: float64, x: float64) -> float64:
    return above + x
"""
POWERS = np.array([1.0, 2.0, 4.0, 8.0, 16.0])
TABLE = np.array([[1, -1, 2], [-1, -1, 0], [-1, -1, -1]], np.int32)


class NextTest(CommandTest):
    def write(self, parameters, body, statements="", more=""):
        """An operator `op`, and a program round it if there are statements. A program's parameters come first."""
        indented = textwrap.indent(textwrap.dedent(body).strip(), "    ")
        text = f"{HEADER}{textwrap.dedent(more)}\n@gtx.field_operator\ndef op({parameters}):\n{indented}\n"
        if statements:
            heading, *calls = statements.split("; ")
            text += f"\n@gtx.program\ndef step({heading}):\n" + "".join(f"    {call}\n" for call in calls)
        (self.folder / "s.py").write_text(text)
        return ["s.py", "--stencil", "step" if statements else "op"]

    def results(self, program, *options, **arrays):
        arguments = [*program, "--inputs", self.save("in.npz", **arrays), *options]
        exact, ieee = (self.output_of(*arguments, "--arithmetic", each) for each in ("exact", "ieee"))
        np.testing.assert_equal(exact, ieee)
        return {name: array.tolist() for name, array in exact.items()}

    def complaint(self, program, **arrays):
        return self.refusal("run", *program, "--inputs", self.save("in.npz", **arrays), "-o", "out.npz")


class Fields(NextTest):
    def test_an_index_is_absolute_and_may_be_negative(self):
        program = self.write("a: Column", "return a(K + 1)", "a: Column, b: Column; op(a, out=b, domain={K: (-2, 0)})")
        found = self.results(program, "--origin=a=3", "--origin=b=2", a=POWERS, b=np.zeros(3))
        self.assertEqual(found, {"b": [4, 8, 0]})

    def test_a_stored_point_that_is_undefined_is_named(self):
        said = self.complaint(self.write("a: Column", "return a(K - 1)"), a=POWERS, out=np.zeros(5))
        for words in ("s.py:24:12", "`a(K=-1)` is needed", "`out(K=0)`", "[undefined-point]"):
            self.assertIn(words, said)

    def test_the_arm_that_is_not_chosen_may_be_undefined(self):
        for choice in ("concat_where(K == 0, -1.0, a(K - 1))", "where(a == 1.0, -1.0, a(K - 1))"):
            program = self.write("a: Column", f"return {choice}")
            self.assertEqual(self.results(program, a=POWERS, out=np.zeros(5)), {"out": [-1, 1, 2, 4, 8]})

    def test_offsets_are_read_at_the_point_of_the_result(self):
        program = self.write("a: Column, n: Counts", "return a(as_offset(Koff, n))")
        found = self.results(program, a=POWERS, n=np.int32([2, 0, -2]), out=np.zeros(3))
        self.assertEqual(found, {"out": [4, 2, 1]})

    def test_integer_division_truncates_at_once_and_a_narrowing_rounds(self):
        body = "return n / 2 * 2, n // 2, astype(astype(a, float32), float64)"
        outputs = {"out.0": np.int32([0, 0]), "out.1": np.int32([0, 0]), "out.2": np.zeros(2)}
        program = self.write("n: Counts, a: Column", body)
        self.save("in.npz", n=np.int32([7, -7]), a=np.array([0.1, 3.0]), **outputs)
        found = self.output_of(*program, "--inputs", "in.npz", "--arithmetic", "ieee")
        self.assertEqual([found[name].tolist() for name in outputs], [[6, -6], [3, -4], [float(np.float32(0.1)), 3]])

    def test_a_zero_from_floor_division_has_the_sign_of_the_quotient(self):
        program = self.write("a: Column, b: Column", "return a // b")
        self.save("in.npz", a=np.array([-0.0, 0.0, -1.0, 1.0]), b=np.array([1.0, -1.0, -3.0, 3.0]), out=np.ones(4))
        found = self.output_of(*program, "--inputs", "in.npz", "--arithmetic", "ieee")["out"]
        self.assertEqual((found.tolist(), np.signbit(found).tolist()), ([0] * 4, [True, True, False, False]))

    def test_collections_enums_and_early_returns(self):
        more = """
        class Pair(NamedTuple):
            low: Column
            high: Column

        class Mode(int32, enum.Enum):
            SWAP = 2
        """
        body = """
        if mode == Mode.SWAP:
            return Pair(high=pair.low, low=pair.high).low
        first, *_ = (pair.low, 1, 2)
        return first
        """
        program = self.write("pair: Pair, mode: int32", body, more=more)
        arrays = {"pair.low": POWERS[:1], "pair.high": POWERS[1:], "out": np.zeros(1)}
        self.assertEqual([self.results(program, mode=mode, **arrays)["out"] for mode in (1, 2)], [[1], [2]])


class Neighbours(NextTest):
    def test_a_skipped_slot_adds_nothing_whatever_the_term(self):
        program = self.write("a: Cells, w: Sparse", "return neighbor_sum(w * a(C2C) + 1000.0, axis=C2CDim)")
        found = self.results(program, a=POWERS[:3], w=np.where(TABLE < 0, np.nan, 3.0), C2C=TABLE, out=np.ones(3))
        self.assertEqual(found, {"out": [2018, 1003, 0]})

    def test_the_least_and_the_greatest(self):
        program = self.write("a: Cells", "return 10.0 * min_over(a(C2C), axis=C2CDim) + max_over(-a(C2C), axis=C2CDim)")
        self.assertEqual(self.results(program, a=POWERS[:3], C2C=TABLE, out=np.ones(2)), {"out": [18, 9]})
        self.assertIn("[no-neighbours]", self.complaint(program, a=POWERS[:3], C2C=TABLE, out=np.ones(3)))

    def test_a_skipped_slot_has_no_value_outside_a_reduction(self):
        program = self.write("a: Cells", "return a(C2C[2])")
        self.assertEqual(self.results(program, a=POWERS[:3], C2C=TABLE, out=np.ones(2)), {"out": [4, 1]})
        self.assertIn("[skipped-slot]", self.complaint(program, a=POWERS[:3], C2C=TABLE, out=np.ones(3)))

    def test_a_bad_table_is_named(self):
        program = self.write("a: Cells, w: Sparse", "return neighbor_sum(w * a(C2C), axis=C2CDim)")
        tables = {"`C2C(Cell=0, C2C=2)` = 3": TABLE + (TABLE == 2), "2 slots": TABLE[:, :2], "shape (3)": TABLE[0]}
        for words, table in tables.items():
            said = self.complaint(program, a=POWERS[:3], w=np.ones((3, 3)), C2C=table, out=np.ones(3))
            self.assertIn(words, said)
            self.assertIn("[bad-table]", said)

    def test_a_sum_may_come_in_any_order_and_have_no_other_error(self):
        program = self.write("a: Cells", "return neighbor_sum(a(C2C), axis=C2CDim)")
        self.save("in.npz", a=np.array([1.0, 2.0**-53, 2.0**-53]), C2C=np.int32([[0, 1, 2]]), out=np.zeros(1))
        for value, status in ((1.0, 0), (1 + 2.0**-52, 0), (1 + 2.0**-48, 1)):
            actual = self.save("actual.npz", out=np.array([value]))
            self.plumbline("compare", *program, "--inputs", "in.npz", "--actual", actual, status=status)


class Scans(NextTest):
    def test_the_range_is_what_is_asked_of_the_scan(self):
        forms = {"total(a)": [1, 3, 7], "total(a)(K + 1)": [2, 6, 14], "concat_where(K < 1, a, total(a))": [1, 2, 6]}
        for form, expected in forms.items():
            program = self.write("a: Column", f"return {form}")
            self.assertEqual(self.results(program, a=POWERS, out=np.zeros(3))["out"], expected, form)

    def test_two_results_share_one_range(self):
        call = "op(a, out=(b, c), domain=({K: (2, 4)}, {K: (1, 3)}))"
        program = self.write("a: Column", "s = total(a)\nreturn s, s", f"a: Column, b: Column, c: Column; {call}")
        found = self.results(program, a=POWERS, b=np.zeros(4), c=np.zeros(4))
        self.assertEqual(found, {"b": [0, 0, 6, 14], "c": [0, 2, 6, 0]})

    def test_a_nested_carry_backwards(self):
        more = """
        @gtx.scan_operator(axis=K, forward=False, init=(0.0, (1, True)))
        def rise(below: tuple[float64, tuple[int32, bool]], x: float64):
            count, adds = below[1]
            return (below[0] + x if adds else below[0]), (count + 1, not adds)
        """
        program = self.write("a: Column", "s = rise(a)\nreturn s[0] + 100.0 * astype(s[1][0], float64)", more=more)
        self.assertEqual(self.results(program, a=POWERS, out=np.zeros(3)), {"out": [405, 304, 204]})


class Programs(NextTest):
    def test_all_results_are_computed_before_any_is_stored(self):
        statements = "p: Column, q: Column; op(p, q, out=(p, q)); op(p, q, out=(p, q), domain={K: (1, 2)})"
        program = self.write("p: Column, q: Column", "return p + q, p - q", statements)
        self.assertEqual(self.results(program, p=POWERS[2:4], q=POWERS[:2]), {"p": [5, 16], "q": [3, 4]})

    def test_an_overlap_has_no_meaning(self):
        program = self.write("a: Column", "return a(K - 1)", "a: Column; op(a, out=a, domain={K: (1, 4)})")
        self.assertIn("[overlap]", self.complaint(program, a=POWERS))

    def test_a_slice_counts_from_the_field_and_an_empty_range_writes_nothing(self):
        statements = "a: Column, b: Column; op(a, out=b[1:-1]); op(b, out=b, domain={K: (3, 1)})"
        found = self.results(self.write("a: Column", "return -a", statements), "--origin=b=1", a=POWERS, b=np.zeros(4))
        self.assertEqual(found, {"b": [0, -1, -2, 0]})


class Reading(NextTest):
    def test_what_gt4py_refuses_is_refused_with_its_line(self):
        bodies = {
            "return a + n": "operand-type",
            "return a(K + True)": "not-a-literal",
            "return op(a, n)": "recursion",
            "a += a\nreturn a": "not-in-language",
            "return a if a > 0.0 else -a": "condition-type",
        }
        for body, rule in bodies.items():
            self.assertRegex(self.refusal("check", *self.write("a: Column, n: Counts", body)), rf"s.py:24:.*\[{rule}\]")
        program = self.write("a: Column, s: float64", "return s * a", "a: Column; op(a, float64(2), out=a)")
        self.assertIn("a program cannot call `float64`", self.refusal("check", *program))

    def test_a_file_as_it_is_saved_reads_alike(self):
        expected, text = self.output_of(MIXING), MIXING.read_text() + "# Θ in kelvin\n"
        for saved in (text.replace("\n", "\r\n"), "\ufeff" + text, text.replace("    ", "\t")):
            (self.folder / "s.py").write_bytes(saved.encode())
            np.testing.assert_equal(self.output_of("s.py"), expected)

    def test_a_long_chain_runs_and_a_longer_one_is_refused(self):
        program = self.write("a: Column", "a = a + 1.0\n" * 1900 + "return a")
        self.assertEqual(self.results(program, a=POWERS, out=np.zeros(2)), {"out": [1901, 1902]})
        self.assertIn("[limit]", self.refusal("check", *self.write("a: Column", "a = a + 1.0\n" * 5000 + "return a")))

    def test_calls_that_double_at_each_level_are_refused(self):
        doubling = "@gtx.field_operator\ndef f{0}(a: Column):\n    return f{1}(a) + f{1}(a + a)\n"
        more = "@gtx.field_operator\ndef f0(a: Column):\n    return a\n"
        more += "".join(doubling.format(n + 1, n) for n in range(40))
        self.assertIn("[limit]", self.refusal("check", *self.write("a: Column", "return f40(a)", more=more)))


class Commands(NextTest):
    def test_the_example_on_a_generated_mesh(self):
        found = self.output_of(MIXING, "--save-inputs", "in.npz", "--domain=9,1,4")["after"]
        given = load(self.folder / "in.npz")
        q, table = given["q"], given["C2C"]
        self.assertTrue((table == -1).any() and table.max() < len(q) == 9)
        terms = np.where(table[..., None] < 0, 0, given["weight"][..., None] * (q[table] - q[:, None]))
        mixed, falling = q + 0.1 * terms.sum(axis=1), 0
        for k in range(4):
            held = mixed[:, k] + falling
            falling = given["share"] * held
            np.testing.assert_allclose(found[:, k], held - falling, rtol=1e-14)

    def test_a_wrong_point_is_found_in_either_format_and_by_a_sample_of_cells(self):
        self.plumbline("run", MIXING, "--save-inputs", "in.nc", "-o", "out.nc")
        self.plumbline("compare", MIXING, "--inputs", "in.nc", "--actual", "out.nc")
        after = self.output_of(MIXING, "--inputs", "in.nc")["after"]
        after[:, 4] *= 1 + 1e-12
        comparing = ["compare", MIXING, "--inputs", "in.nc", "--actual", self.save("bad.npz", after=after)]
        self.assertRegex(
            self.plumbline(*comparing, status=1).stdout, r"wrong at 17 points(?s:.*)after\(Cell=\d+, K=4\)"
        )
        self.assertIn("wrong at 3 points", self.plumbline(*comparing, "--sample", 3, status=1).stdout)

    def test_explain_follows_a_point_through_the_scan(self):
        said = self.plumbline("explain", MIXING, "--point", "3,1").stdout
        for words in ("after(Cell=3, K=1) comes from", "mixed(Cell=3, K=0)", "held = q + above[1]"):
            self.assertIn(words, said)
