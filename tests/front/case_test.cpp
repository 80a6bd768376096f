#include "front/case.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/files.h"
#include "tests/gpu/environment.h"

namespace plumbline::ir {
namespace {

using testing::message_of;
using testing::TemporaryFolder;

constexpr const char* kSource = R"(
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, PARALLEL, Field, computation, interval

@gtscript.stencil(backend="numpy")
def scale(q: Field[np.float64], top: Field[IJ, np.float64], out: Field[np.float64], dt: np.float32,
          spare: Field[np.int32]):
    with computation(PARALLEL), interval(...):
        out = q[-1, 0, 0] * dt + top
)";

Array scalar(double value) {
  Array array = Array::zeros(Type::Float64, {});
  array.as<double>()[0] = value;
  return array;
}

class Cases : public ::testing::Test {
 protected:
  front::Case load_with(const std::string& manifest) const {
    write_file(folder.path / "case.json", manifest);
    write_file(folder.path / "stencil.py", kSource);
    data::write_npz(folder.path / "inputs.npz", inputs.arrays);
    return front::load_case(folder.path);
  }
  std::string error_with(const std::string& manifest) const {
    return message_of<InputError>([&] { load_with(manifest); });
  }
  Call call() const { return make_call(program, inputs, origins, {3, 2, 2}); }
  std::string call_error() const {
    return message_of<InputError>([&] { call(); });
  }

  TemporaryFolder folder;
  Program program = front::parse_text(kSource).program;
  data::Npz inputs{{{"q", Array::zeros(Type::Float64, {4, 2, 2})},
                    {"top", Array::zeros(Type::Float64, {5, 3})},
                    {"out", Array::zeros(Type::Float64, {4, 2, 2})},
                    {"dt", scalar(0.25)}}};
  Origins origins{Index3{1, 0, 0}, {{"top", {2, 1}}}};
};

TEST_F(Cases, AFindingSurvivesSavingAndLoading) {
  front::Case saved = front::make_case(kSource, program, call());
  saved.parse_options.definitions = {{"A", "3"}, {"B", "True"}, {"C", "2.0"}, {"D", "np.float32(0.1)"}, {"E", "1e3"}};
  saved.expected = data::Npz{{{"out", Array::zeros(Type::Float64, {4, 2, 2})}}};
  saved.why = "a \"quoted\"\nreason";
  saved.found = front::Found{"cpu,fuse=off", "g++ 12", "contract", "kfirst", UINT64_MAX, "wrong", {{"pass", "fuse"}}};
  front::save_case(folder.path / "new" / "finding", saved);

  const front::Case loaded = front::load_case(folder.path / "new" / "finding");
  EXPECT_EQ(loaded.source->text, kSource);
  EXPECT_EQ(loaded.parse_options.stencil, "scale");
  EXPECT_EQ(loaded.parse_options.definitions, saved.parse_options.definitions);
  EXPECT_EQ(loaded.expected->arrays, saved.expected->arrays);
  EXPECT_EQ(loaded.why, saved.why);
  EXPECT_EQ(loaded.found->backend, "cpu,fuse=off");
  EXPECT_EQ(loaded.found->seed, UINT64_MAX);
  EXPECT_EQ(dump(loaded.found->more), R"({"pass":"fuse"})");
  EXPECT_EQ(loaded.inputs.arrays.at("spare"), Array::zeros(Type::Int32, {3, 2, 2}));
  EXPECT_TRUE(loaded.warnings.empty());

  const Call again = make_call(program, loaded.inputs, loaded.origins, loaded.domain);
  EXPECT_EQ(again.domain, (Index3{3, 2, 2}));
  EXPECT_EQ(again.arguments[0].origin, (Index3{1, 0, 0}));
  EXPECT_EQ(again.arguments[1].origin, (Index3{2, 1, 0}));
  EXPECT_EQ(again.arguments[3].array.as<float>()[0], 0.25F);
}

TEST_F(Cases, SavingNeverReplacesAFolderInUse) {
  write_file(folder.path / "notes", "mine");
  EXPECT_THROW(front::save_case(folder.path, front::make_case(kSource, program, call())), InputError);
  EXPECT_EQ(read_file(folder.path / "notes", 10), "mine");
  EXPECT_FALSE(front::is_case(folder.path));
}

TEST_F(Cases, FormatOneStaysReadable) {
  const front::Case loaded = load_with(
      "\xEF\xBB\xBF"
      R"({"format": 1, "domain": [3, 2, 2], "expect": "rejected",)"
      "\r\n"
      R"("origin": {"_all_": [1, 0, 0], "top": [2, 1]}, "externals": {"N": -2, "ON": false}})");
  EXPECT_TRUE(loaded.rejected);
  EXPECT_EQ(loaded.origins.all, origins.all);
  EXPECT_EQ(loaded.origins.by_field, origins.by_field);
  EXPECT_EQ(loaded.parse_options.definitions, (std::map<std::string, std::string>{{"N", "-2"}, {"ON", "False"}}));
}

TEST_F(Cases, ANewerFormatIsRefusedBeforeAnythingElse) {
  EXPECT_CONTAINS(error_with(R"({"domain": "of a new kind", "format": 3})"), "has format 3");
}

TEST_F(Cases, AFaultInTheManifestIsNamed) {
  EXPECT_CONTAINS(error_with("{}"), "gives no `domain`");
  EXPECT_CONTAINS(error_with("[]"), "must be an object");
  EXPECT_CONTAINS(error_with(R"({"domain": [3, 2]})"), "`domain` must be three integers");
  EXPECT_CONTAINS(error_with(R"({"domain": [3, 2, 2.5]})"), "`domain` must be a list of integers");
  EXPECT_CONTAINS(error_with(R"({"domain": [3, 2, 2], "expect": "reject"})"), "not \"reject\"");
  EXPECT_CONTAINS(error_with(R"({"domain": [3, 2, 2], "domain": [1, 1, 1]})"), "appears twice");
  EXPECT_CONTAINS(error_with("{\n\"domain\": [3, 2, 2],\n}"), "line 3");
  EXPECT_CONTAINS(error_with(std::string(100'000, '[')), "nested more than 64 deep");
  EXPECT_CONTAINS(load_with(R"({"domain": [3, 2, 2], "origins": [1, 0, 0]})").warnings.at(0).message, "\"origins\"");
}

TEST_F(Cases, AFaultInTheCallIsNamed) {
  inputs.arrays["dt"] = scalar(0.1);
  EXPECT_CONTAINS(call_error(), "`dt` is declared float32, which cannot hold its float64 value 0.1");
  inputs.arrays.erase("dt");
  EXPECT_CONTAINS(call_error(), "no array `dt`; it holds out, q, top");
  origins.by_field["top"] = {1};
  EXPECT_CONTAINS(call_error(), "the origin of `top` has 1 entries");
  origins.by_field = {{"tpo", {2, 1}}};
  EXPECT_CONTAINS(call_error(), "`tpo`, which is no parameter");
}

TEST(Json, WritesWhatJsonLacksAsText) {
  EXPECT_EQ(dump(Json::array({NAN, -HUGE_VAL, 0.1, "\xFF", Json()})), "[\"nan\",\"-inf\",0.1,\"\uFFFD\",null]");
}

}  // namespace
}  // namespace plumbline::ir
