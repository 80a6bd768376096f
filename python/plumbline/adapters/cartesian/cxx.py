"""Stands in for the C++ or the CUDA compiler, as `cxx.py FOLDER COMPILER ARGUMENT...`, while GT4Py builds.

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


def require_working(folder: Path, status: int, messages: str) -> None:
    """For a step that has only the libraries in it. If that fails, the machine is at fault and not the stencil."""
    if status != 0:
        (folder / "broken").write_text(messages, "utf-8")
        sys.exit(1)


def precompiled_header(folder: Path, command: list[str], source: str) -> Path:
    output = command.index("-o")
    flags = [word for word in command[:output] + command[output + 2 :] if word not in ("-c", source)]
    includes = library_includes(Path(source))
    header = folder / (hashlib.sha256(repr((flags, includes)).encode()).hexdigest()[:16] + ".h")
    if not header.exists():
        status, messages = precompile(header, includes, flags)
        if status != 0:
            header.unlink()
        require_working(folder, status, messages)
    if header.with_suffix(".o").exists():
        (folder / "shared-code").write_text(str(header.with_suffix(".o")))
    return header


def compile_cxx(folder: Path, command: list[str], source: str, flags: list[str]) -> tuple[int, str]:
    # GridTools forces inlining, a quarter of a build at -O0.
    command = [*command, *flags, *(["-Dalways_inline="] if "-O0" in flags else []), "-w", "-pipe"]
    only_check = ["-fsyntax-only"] if (folder / "stop-after").read_text() else []
    if (folder / "precompile").read_text():
        header = precompiled_header(folder, command, source)
        status, messages = compile_with([*command, *only_check, "-include", str(header)])
        if status == 0 or re.search(r"\d: error: ", messages):
            return status, messages
    return compile_with([*command, *only_check])


def for_nvcc(command: list[str], flags: list[str]) -> list[str]:
    """Its `-O` is for host code alone, and it objects to an option that is given twice."""
    level = next(flag for flag in flags if flag.startswith("-O"))
    replaced, added = r"-O\w", [level, f"-Xptxas={level}"]
    if "-ffp-contract=off" in flags:
        replaced, added = r"-O\w|--?fmad=\w+", [*added, "--fmad=false", "-Xcompiler=-ffp-contract=off"]
    is_passed_on = [False, *(re.fullmatch(r"-X\w+|--\w+-options", word) for word in command)]
    return [word for word, passed in zip(command, is_passed_on) if passed or not re.fullmatch(replaced, word)] + added


def compile_cuda(folder: Path, command: list[str], source: str, flags: list[str]) -> tuple[int, str]:
    command = for_nvcc(command, flags) if Path(command[0]).name == "nvcc" else command + flags
    status, messages = compile_with(command)
    if status != 0:
        (headers := folder / "headers.cu").write_text(library_includes(Path(source)))
        require_working(folder, *compile_with([str(headers) if word == source else word for word in command]))
    return status, messages


def link(folder: Path, command: list[str]) -> int:
    if (folder / "shared-code").exists():
        command += [(folder / "shared-code").read_text(), "-Wl,--gc-sections"]
    status, messages = compile_with(command)
    if re.search(r"(cannot|unable to) find (library )?-l", messages):
        require_working(folder, status, messages)
    sys.stderr.write(messages)
    return status


def main(folder: Path, command: list[str]) -> int:
    source = next((word for word in command if word.endswith((".cpp", ".cu")) and "-c" in command), "")
    if not source.endswith(".cu"):
        command[0] = os.environ.get("PLUMBLINE_CXX") or command[0]
    if "-shared" in command and not source:
        return link(folder, command)
    if not source:
        os.execvp(command[0], command)
    stop_after = (folder / "stop-after").read_text()
    status, messages = 0, ""
    if stop_after != "generate":
        compile_source = compile_cuda if source.endswith(".cu") else compile_cxx
        # Clang takes only 256 terms in a fold expression, and GridTools has one for each field in each stage.
        unlimited = ["-fbracket-depth=4096"] * ("clang" in command[0])
        status, messages = compile_source(
            folder, [command[0], *unlimited, *command[1:]], source, os.environ["PLUMBLINE_CXX_FLAGS"].split()
        )
    if status != 0:
        (folder / "log").write_text(messages, "utf-8")
    elif stop_after:
        (folder / "accepted").touch()
    return 1 if stop_after else status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
