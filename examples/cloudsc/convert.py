"""Turns the Serialbox data of ECMWF's CLOUDSC dwarf into the files that Plumbline reads.

It writes inputs.npz and reference.npz. For the dwarf's GT4Py port it also writes the reference's names in outputs.txt,
and a plumbline.toml that adds the data's constants to the settings beside this file.
"""

import argparse
import json
import re
import sys
from pathlib import Path

import numpy as np

SETTINGS = Path(__file__).with_name("plumbline.toml")
TYPES = {"double": "<f8", "int": "<i4", "bool": "?"}
SPECIES = ["ql", "qi", "qr", "qs"]  # In the order of the data's last axis.

# The port calls most fields by the Fortran's name, in lower case and without its P.
INPUTS = "a ap aph ccn hrlw hrsw icrit_aer lcrit_aer lsm lu lude mfd mfu nice re_ice snde supsat t vfi vfl".split()
OUTPUTS = """covptot fcqlng fcqnng fcqrng fcqsng fhpsl fhpsn fplsl fplsn fsqif fsqitur fsqlf fsqltur fsqrf fsqsf
rainfrac_toprfz""".split()
RENAMED_INPUTS = {"qv": "PQ", "w": "PVERVEL", "convection_on": "LDCUM", "convection_type": "KTYPE"}
SCRATCH = ["cldtopdist", "covpmax", "covptot", "paphd", "trpaus"]


class Archive:
    """The `input` or the `reference` of the dwarf's folder `data`."""

    def __init__(self, folder, prefix):
        self.folder, self.prefix = folder, prefix
        self.meta = json.loads((folder / f"MetaData-{prefix}.json").read_text())
        self.constants = {name: entry["value"] for name, entry in self.meta["global_meta_info"].items()}

    def read(self, name):
        entry = self.meta["field_map"][name]
        values = np.fromfile(
            self.folder / f"{self.prefix}_{name}.dat", TYPES[entry["meta_info"]["__elementtype"]["value"]]
        )
        return values.reshape(entry["dims"], order="F")

    def tendencies(self, stem):
        fields = {ours: self.read(f"{stem}_{theirs}") for ours, theirs in (("a", "A"), ("qv", "Q"), ("t", "T"))}
        return fields | by_species(self.read(f"{stem}_CLD"))


def by_species(array):
    return {name: array[..., index] for index, name in enumerate(SPECIES)}


def on_grid(array, half_levels):
    """One row of columns. The port runs on the half levels, so full-level fields get a spare level of zeros."""
    if array.ndim == 2:
        array = np.pad(array, [(0, 0), (0, half_levels - array.shape[1])])
    return (array.astype(np.int64) if array.dtype == np.int32 else array)[:, np.newaxis]


def reference_of(archive, half_levels):
    fields = {f"out_{name}": archive.read("P" + name.upper()) for name in OUTPUTS}
    fields |= {f"out_tnd_loc_{name}": array for name, array in archive.tendencies("TENDENCY_LOC").items()}
    return {name: on_grid(array, half_levels) for name, array in fields.items()}


def inputs_of(archive, reference, half_levels):
    fields = {name: archive.read("P" + name.upper()) for name in INPUTS}
    fields |= {ours: archive.read(theirs) for ours, theirs in RENAMED_INPUTS.items()}
    fields |= by_species(archive.read("PCLV"))
    fields |= {f"tnd_tmp_{name}": array for name, array in archive.tendencies("TENDENCY_TMP").items()}
    arrays = {f"in_{name}": on_grid(array, half_levels) for name, array in fields.items()}
    arrays |= {name: np.zeros_like(array) for name, array in reference.items()}

    surface = arrays["in_aph"][..., -1]
    arrays |= {f"tmp_{name}": np.zeros_like(surface) for name in SCRATCH}
    arrays |= {"tmp_aph_s": surface, "tmp_rainliq": np.zeros(surface.shape, bool), "tmp_klevel": np.arange(half_levels)}
    return arrays | {"dt": np.float64(archive.constants["PTSPHY"])}


def externals_of(archive):
    """The data's constants, and those that the port derives from them."""
    given = {re.sub("^YRECLDP_", "", name): value for name, value in archive.constants.items()}
    speeds = {"VQI": given["RVICE"], "VQR": given["RVRAIN"], "VQS": given["RVSNOW"]}
    derived = {"RDCP": given["RD"] / given["RCPD"], "RLDCP": 1 / (given["RALSDCP"] - given["RALVDCP"])}
    return given | speeds | derived | {"NLEV": given["KLEV"]}


def settings_of(archive):
    constants = "".join(f"{name} = {json.dumps(value)}\n" for name, value in externals_of(archive).items())
    return f"{SETTINGS.read_text()}\n# From the data.\n{constants}"


def fortran_arrays(archive):
    """By the names of the arguments of cloudsc.F90, which all start with P but for two."""
    names = {name: re.sub("^tendency", "ptendency", name.lower()) for name in archive.meta["field_map"]}
    return {ours: archive.read(theirs) for theirs, ours in names.items()}


def fortran_inputs(archive, reference):
    """The data do not say which constants belong to YDCST and which to YDTHF, so both get all."""
    constants = {name.lower(): value for name, value in archive.constants.items()}
    arrays = {name: np.zeros_like(array) for name, array in reference.items()} | fortran_arrays(archive) | constants
    for name, value in constants.items():
        owners = ["ydecldp"] if name.startswith("yrecldp_") else ["ydcst", "ydthf"]
        arrays |= {f"{owner}%{name.removeprefix('yrecldp_')}": value for owner in owners}
    return arrays | {"kidia": 1, "kfdia": constants["klon"]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder `data` of ecmwf-ifs/dwarf-p-cloudsc")
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--fortran", action="store_true", help="for cloudsc.F90 itself, and not for the GT4Py port")
    options = parser.parse_args()
    try:
        given, results = Archive(options.data, "input"), Archive(options.data, "reference")
        half_levels = given.constants["KLEV"] + 1
        reference = fortran_arrays(results) if options.fortran else reference_of(results, half_levels)
        inputs = fortran_inputs(given, reference) if options.fortran else inputs_of(given, reference, half_levels)
        options.out.mkdir(parents=True)
    except (OSError, ValueError, KeyError) as error:
        print(
            f"error: {error!r}; give the dwarf's folder `data`, and a folder that does not exist yet", file=sys.stderr
        )
        return 2
    np.savez(options.out / "inputs.npz", **inputs)
    np.savez(options.out / "reference.npz", **reference)
    if options.fortran:
        return 0
    (options.out / "plumbline.toml").write_text(settings_of(given))
    (options.out / "outputs.txt").write_text(",".join(reference) + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
