"""Stands in for the C++ compiler, as `cxx.py FOLDER COMPILER ARGUMENT...`, while GT4Py builds a stencil.

It precompiles the libraries' headers, keeps the compiler's messages, and can stop a build early. The folder's files are
its only link with the adapter: it reads `stop-after` and `precompile`, and writes `log`, `accepted` or `broken`,
and `shared-code` with the name of an object file that the stencil must be linked with.
"""

import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

# GridTools' templates fill a gigabyte, which is reached sooner in huge pages.
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864"}

# What every stencil's bindings need of pybind11, and more than half the work of building a small one.
WARM_UP = """
inline void plumbline_warm_up(pybind11::module_& module) {
  module.def("", [](pybind11::args all) {
    all[0].cast<std::array<unsigned, 3>>(), all[0].cast<std::array<int, 3>>(), all[0].cast<std::array<int, 2>>();
    all[0].cast<pybind11::buffer>().request(), all[0].cast<double>();
    all[0].cast<pybind11::object>().cast<pybind11::dict>()[""] = 1.0;
  }, "");
}
"""


def compile_with(command: list[str]) -> tuple[int, str]:
    environment = {**HUGE_PAGES, **os.environ, "LC_ALL": "C"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment)
    return done.returncode, done.stdout.decode(errors="replace")


def library_includes(source: Path) -> str:
    """Those that the generated files start with, in the order in which the compiler meets them."""
    lines = []
    for line in source.read_text("utf-8").splitlines():
        if own := re.match(r'\s*#include "(.+)"', line):
            lines.append(library_includes(source.parent / own[1]) if (source.parent / own[1]).exists() else "")
        elif re.match(r"\s*#include <", line):
            lines.append(line.strip() + "\n")
    return "".join(lines)


def precompile(header: Path, includes: str, flags: list[str]) -> tuple[int, str]:
    """Where nothing is inlined, Clang can also compile the headers' functions once, into an object file."""
    is_clang = "clang" in compile_with([*flags, "--version"])[1]
    shares_code = is_clang and "-O0" in flags and "pybind11/stl.h" in includes
    header.write_text(includes + (WARM_UP if shares_code else ""))
    more = ["-fpch-instantiate-templates"] * is_clang + ["-fpch-codegen"] * shares_code
    precompiled = f"{header}.pch" if is_clang else f"{header}.gch"
    status, messages = compile_with([*flags, *more, "-x", "c++-header", str(header), "-o", precompiled])
    if status == 0 and shares_code:
        return compile_with([*flags, "-c", precompiled, "-o", str(header.with_suffix(".o"))])
    return status, messages


def precompiled_header(folder: Path, command: list[str], source: str) -> Path:
    """If the headers alone do not compile, the machine is at fault and not the stencil."""
    output = command.index("-o")
    flags = [word for word in command[:output] + command[output + 2 :] if word not in ("-c", source)]
    includes = library_includes(Path(source))
    header = folder / (hashlib.sha256(repr((flags, includes)).encode()).hexdigest()[:16] + ".h")
    if not header.exists():
        status, messages = precompile(header, includes, flags)
        if status != 0:
            header.unlink()
            (folder / "broken").write_text(messages, "utf-8")
            sys.exit(1)
    if header.with_suffix(".o").exists():
        (folder / "shared-code").write_text(str(header.with_suffix(".o")))
    return header


def main(folder: Path, command: list[str]) -> int:
    command[0] = os.environ.get("PLUMBLINE_CXX") or command[0]
    source = next((word for word in command if word.endswith(".cpp")), None)
    if source is None or "-c" not in command:
        if "-shared" in command and (folder / "shared-code").exists():
            command += [(folder / "shared-code").read_text(), "-Wl,--gc-sections"]
        os.execvp(command[0], command)
    stop_after = (folder / "stop-after").read_text()
    status, messages = 0, ""
    if stop_after != "generate":
        flags = os.environ["PLUMBLINE_CXX_FLAGS"].split()
        command += [
            *flags,
            *(["-Dalways_inline="] if "-O0" in flags else []),  # GridTools forces inlining, a quarter of such a build.
            "-w",
            "-pipe",
            *(["-fsyntax-only"] if stop_after else []),
        ]
        status, messages = 1, ""
        if (folder / "precompile").read_text():
            header = precompiled_header(folder, [word for word in command if word != "-fsyntax-only"], source)
            status, messages = compile_with([*command, "-include", str(header)])
        if status != 0 and not re.search(r"\d: error: ", messages):
            status, messages = compile_with(command)
    if status != 0:
        (folder / "log").write_text(messages, "utf-8")
    elif stop_after:
        (folder / "accepted").touch()
    return 1 if stop_after else status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
