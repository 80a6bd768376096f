"""What a build says that it lacks, `cmake --install`, the CMake package and shell completion."""

import os
import subprocess
from pathlib import Path

from support import KERNELS, PLUMBLINE, ROOT, CommandTest

PROJECT = """\
cmake_minimum_required(VERSION 3.25)
project(user C CXX)
find_package(plumbline 0.1 REQUIRED)
add_executable(user main.cpp)
target_link_libraries(user PRIVATE plumbline::verify)
enable_testing()
add_test(NAME library COMMAND user "${STENCIL}")
add_test(NAME command COMMAND plumbline::plumbline verify "${STENCIL}" --backend cpu)
"""
MAIN = """\
#include "front/parse.h"
#include "verify/inputs.h"
#include "verify/registry.h"
#include "verify/verify.h"
using namespace plumbline;
int main(int, char** argv) {
  const ir::Program program = front::parse(front::read_source(argv[1])).program;
  const ir::Call call = verify::default_call(program);
  verify::Verifier verifier(program, {&call, 1});
  return static_cast<int>(status_of(verifier.verify(verify::parse_target("cpu"))[0].verdict));
}
"""


class Install(CommandTest):
    def shell(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def lacks(self, *options, **variables):
        words = ["cmake", "-S", ROOT, "-B", self.folder / "b", *options]
        done = subprocess.run(words, env={**os.environ, **variables}, capture_output=True, text=True)
        self.assertNotEqual(done.returncode, 0)
        self.assertEqual(done.stderr.count("CMake Error"), 1, done.stderr)
        self.assertIn("./dev wheel", done.stderr)
        return done.stderr

    def test_a_build_names_all_that_it_lacks_at_once(self):
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("Boost", "PkgConfig", "xtensor")]
        said = self.lacks(*hidden)
        for name in ("Boost 1.81", "pkg-config", "xtensor", "MPFR", "netCDF"):
            self.assertIn(name, said)
        for name in ("RapidCheck", "compiler"):
            self.assertNotIn(name, said)

    def test_a_build_says_that_it_lacks_a_compiler(self):
        self.assertIn("C++20 compiler", self.lacks(CXX=str(self.folder / "absent")))

    def test_the_program_holds_no_path_of_netcdf(self):
        self.assertFalse(b"/libnetcdf" in Path(PLUMBLINE).read_bytes())

    def test_another_project_uses_the_installed_package(self):
        prefix = self.folder / "prefix"
        self.shell("cmake", "--install", Path(PLUMBLINE).parents[1], "--prefix", prefix)
        (self.folder / "CMakeLists.txt").write_text(PROJECT)
        (self.folder / "main.cpp").write_text(MAIN)
        self.shell("cmake", "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DSTENCIL={KERNELS / 'seven_point.py'}")
        self.shell("cmake", "--build", "b")
        self.assertRegex(self.shell("ctest", "--test-dir", "b", "--output-on-failure"), "100% tests passed.* of 2")
        self.assertTrue((prefix / "share/plumbline/python/plumbline/adapters/launch.py").is_file())
        self.assertIn("_plumbline", (prefix / "share/bash-completion/completions/plumbline").read_text())

    def test_bash_completes_commands_options_and_values(self):
        script = self.plumbline("completion", "bash").stdout
        for typed, offered in [("ve", "verify"), ("compare --sam", "--sample"), ("verify x.py --policy s", "strict")]:
            words = f"COMP_WORDS=(plumbline {typed}); COMP_CWORD={len(typed.split())}"
            self.assertEqual(
                self.shell("bash", "-c", f"{script}\n{words}; _plumbline; echo ${{COMPREPLY[*]}}"), offered + "\n"
            )
