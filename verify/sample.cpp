#include "verify/sample.h"

#include <algorithm>
#include <random>
#include <set>

#include "ir/walk.h"

namespace plumbline::verify {
namespace {

// Odd sizes, so that patches straddle the edges of a backend's tiles.
constexpr std::int64_t kPatchWidth = 5, kPatchHeight = 3;

std::vector<ir::FieldId> written_parameters(const ir::Program& program) {
  const std::vector<bool> written = ir::written_fields(program);
  std::vector<ir::FieldId> ids;
  for (ir::FieldId id = 0; id < written.size(); ++id) {
    if (written[id] && ir::is_parameter(program.fields[id].role)) ids.push_back(id);
  }
  return ids;
}

}  // namespace

interp::Boxes sample_columns(const ir::Program& program, const ir::Index3& domain, std::int64_t columns,
                             std::uint64_t seed) {
  for (const ir::FieldId id : written_parameters(program)) {
    if (!program.fields[id].axes.i || !program.fields[id].axes.j) return {};
  }
  if (columns >= domain.i * domain.j) return {};

  const std::int64_t across = (domain.i + kPatchWidth - 1) / kPatchWidth;
  const std::int64_t patches = across * ((domain.j + kPatchHeight - 1) / kPatchHeight);
  interp::Boxes boxes;
  std::set<std::int64_t> taken;
  const auto take = [&](std::int64_t patch) {
    if (!taken.insert(patch).second) return;
    const std::int64_t i = patch % across * kPatchWidth, j = patch / across * kPatchHeight;
    boxes.push_back({i, std::min(i + kPatchWidth, domain.i), j, std::min(j + kPatchHeight, domain.j)});
    columns -= (boxes.back().i_end - i) * (boxes.back().j_end - j);
  };
  for (const std::int64_t corner : {std::int64_t{0}, across - 1, patches - across, patches - 1}) take(corner);
  for (std::mt19937_64 random(seed); columns > 0;) take(static_cast<std::int64_t>(random() % patches));
  return std::ssize(boxes) == patches ? interp::Boxes{} : boxes;
}

void keep_only(const interp::Boxes& boxes, const ir::Program& program, const ir::Call& call, ir::Arrays& arrays) {
  if (boxes.empty()) return;
  const ir::Index3 domain = call.domain;
  std::vector<bool> kept(domain.i * domain.j);
  for (const interp::Box& box : boxes) {
    for (std::int64_t i = box.i_begin; i < box.i_end; ++i) {
      std::fill_n(kept.begin() + i * domain.j + box.j_begin, box.j_end - box.j_begin, true);
    }
  }
  for (const ir::FieldId id : written_parameters(program)) {
    const auto& [given, origin] = call.arguments[id];
    std::vector<std::byte>& bytes = arrays.at(program.fields[id].name).bytes;
    const std::int64_t column_bytes = std::ssize(bytes) / given.shape[0] / given.shape[1];
    for (std::int64_t n = 0; n < std::ssize(kept); ++n) {
      const std::int64_t at = ((origin.i + n / domain.j) * given.shape[1] + origin.j + n % domain.j) * column_bytes;
      if (!kept[n]) std::copy_n(given.bytes.begin() + at, column_bytes, bytes.begin() + at);
    }
  }
}

}  // namespace plumbline::verify
