"""What Fortran's tools capture: Serialbox folders, and the NetCDF files of PSyclone's extraction."""

import json
import shutil
import subprocess

import numpy as np
from support import ROOT, CommandTest

ROUTINE = """module air
  type constants
    real(8) :: gain
  end type
  real(8) :: offset
contains
  subroutine warm(n, first, c, wet, t)
    integer, intent(in) :: n, first
    type(constants), intent(in) :: c
    logical, intent(in) :: wet(n)
    real(8), intent(inout) :: t(n, 3)
    do i = first, n
      if (wet(i)) t(i, :) = c%gain*t(i, :) + offset
    end do
  end subroutine
end module
"""
TYPE_IDS = {"bool": 1, "int32": 2, "int64": 3, "float32": 4, "float64": 5}
T, WET = np.arange(12.0).reshape(4, 3), np.array([True, False, True, True])
WARMED = np.where(WET[:, None], 2 * T + 0.5, T)


def entry(value):
    return {"type_id": {bool: 1, int: 2, float: 5, str: 6}[type(value)], "value": value}


class CaptureTest(CommandTest):
    def serialbox(self, savepoints, prefix="run_rank0", **constants):
        """Each savepoint is its name, its information and its fields."""
        folder, fields, offsets, versions = self.folder / "data", {}, {}, []
        folder.mkdir(exist_ok=True)
        for name, _, arrays in savepoints:
            versions.append({name: {field: len(offsets.setdefault(field, [])) for field in arrays}})
            for field, array in arrays.items():
                array = np.atleast_1d(array)
                fields[field] = {"dims": array.shape, "type_id": TYPE_IDS[array.dtype.name]}
                with open(folder / f"{prefix}_{field}.dat", "ab") as file:
                    offsets[field].append([file.tell(), ""])
                    file.write(array.tobytes("F"))
        listed = [{"name": name, "meta_info": {k: entry(v) for k, v in own.items()}} for name, own, _ in savepoints]
        metadata = {
            "field_map": fields,
            "global_meta_info": {name: entry(value) for name, value in constants.items()},
            "savepoint_vector": {"savepoints": listed, "fields_per_savepoint": versions},
        }
        (folder / f"MetaData-{prefix}.json").write_text(json.dumps(metadata))
        (folder / f"ArchiveMetaData-{prefix}.json").write_text(
            json.dumps({"archive_name": "Binary", "fields_table": offsets})
        )


class StencilCaptureTest(CaptureTest):
    def setUp(self):
        super().setUp()
        self.q = np.arange(24.0).reshape(2, 3, 4)
        before = {"Q": self.q, "dt": 2.0}
        steps = [("Scale-In", {"step": 1}, before), ("Scale-Out", {"step": 1}, {"Q": 2 * self.q})]
        self.serialbox([*steps, ("Scale-In", {"step": 2}, before), ("Scale-Out", {"step": 2}, {"Q": 3 * self.q})])
        self.compare = [
            "compare",
            self.stencil("q: Field, dt: float", "q *= dt"),
            "--inputs",
            "data",
            "--actual",
            "data",
        ]

    def test_a_savepoint_goes_by_its_name_or_its_number(self):
        self.assertEqual(self.json(*self.compare, "--savepoint", "Scale,step=1")["verdict"], "identical")
        self.assertEqual(self.json(*self.compare, "--savepoint", "Scale,step=2", status=1)["verdict"], "wrong")
        self.plumbline(*self.compare, "--savepoint", "2", "--actual-savepoint", "scale-out,step=1")

    def test_a_choice_that_is_open_or_empty_lists_the_savepoints(self):
        for choice in [], ["--savepoint", "Scale"], ["--savepoint", "Other"]:
            self.assertIn("2: Scale-In,step=2", self.refusal(*self.compare, *choice))
        self.assertIn("inputs themselves", self.refusal(*self.compare, "--savepoint", "0"))

    def test_ranks_are_told_apart(self):
        self.serialbox(
            [("Scale-In", {"step": 1}, {"q": self.q, "dt": 1.0}), ("Scale-Out", {"step": 1}, {"q": self.q + 1})],
            "run_rank1",
        )
        self.assertIn("prefix=run_rank1", self.refusal(*self.compare, "--savepoint", "Scale,step=1"))
        self.plumbline(*self.compare, "--savepoint", "Scale,step=1", "--rank", "0")
        self.plumbline(*self.compare, "--savepoint", "Scale", "--rank", "1", status=1)

    def test_damage_is_named(self):
        choice = [*self.compare, "--savepoint", "Scale,step=2"]
        values = self.folder / "data/run_rank0_Q.dat"
        values.write_bytes(values.read_bytes()[:-1])
        self.assertIn("cut off", self.refusal(*choice))
        (self.folder / "data/MetaData-run_rank0.json").write_text('{"savepoint_vector": {"savepoints": [3]}}')
        self.assertIn("not those of Serialbox", self.refusal(*choice))


class RoutineCaptureTest(CaptureTest):
    def setUp(self):
        super().setUp()
        if not (ROOT / ".venv").exists() or not shutil.which("gfortran"):
            self.skipTest("it needs fparser and gfortran")
        (self.folder / "warm.f90").write_text(ROUTINE)

    def test_components_constants_and_numbers_that_the_capture_lacks(self):
        self.serialbox([("in", {"N": 4}, {"T": T, "WET": WET}), ("out", {}, {"T": WARMED})], YC_GAIN=2.0, OFFSET=0.5)
        compare = [
            "compare",
            "warm.f90",
            "--inputs",
            "data",
            "--actual",
            "data",
            "--savepoint=in",
            "--actual-savepoint=out",
        ]
        self.assertIn("first", self.refusal(*compare, "--variable", "c%*=YC_*"))
        self.assertEqual(self.json(*compare, "--variable", "c%*=YC_*", "--value", "first=1")["verdict"], "identical")
        self.assertIn("`d%*` is no parameter", self.refusal(*compare, "--variable", "d%*=YC_*"))

    def extraction(self, results):
        def listed(array):
            return ", ".join(map(str, array.ravel("F")))

        text = f"""netcdf x {{
            dimensions: wetdim\\%1 = 4; tdim\\%1 = 4; tdim\\%2 = 3;
            variables: int n; int first; double c_gain; double offset@air; int wet(wetdim\\%1);
              double t(tdim\\%2, tdim\\%1); double t_post(tdim\\%2, tdim\\%1); int i; int i_post;
            data: n = 4; first = 1; c_gain = 2; offset@air = 0.5; wet = {listed(1 * WET)};
              t = {listed(T)}; t_post = {listed(results)}; i = 0; i_post = 5; }}"""
        subprocess.run(["ncgen", "-k", "nc4", "-o", self.folder / "air-warm.nc"], input=text, text=True, check=True)
        return ["warm.f90", "--inputs", "air-warm.nc", "--actual", "air-warm.nc"]

    def test_an_extraction_holds_both_the_inputs_and_the_results(self):
        self.assertEqual(self.json("compare", *self.extraction(WARMED))["verdict"], "identical")
        report = self.json("explain", *self.extraction(np.where(WET[:, None], 2 * T - 0.5, T)), status=1)
        self.assertEqual(report["suspects"][0]["line"], 13)
