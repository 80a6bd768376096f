#include "fuzz/campaign/interleave.h"

#include <algorithm>

#include "ir/extents.h"

namespace plumbline::fuzz {
namespace {

using namespace ir;

/// A statement that runs beyond the domain would cut the others' loop nest in two, so all of those come first.
struct Joint {
  Computation early;
  std::vector<Body> late;  ///< By block.
};

bool sweep_alike(const Computation& a, const Computation& b) {
  return a.order == b.order && std::ranges::equal(a.blocks, b.blocks, {}, &Block::interval, &Block::interval);
}

Joint empty_like(Computation computation) {
  for (Block& block : computation.blocks) block.body.clear();
  return {computation, std::vector<Body>(computation.blocks.size())};
}

void join(Joint& joint, const Computation& computation, const std::vector<std::vector<Extent>>& ranges) {
  for (std::size_t n = 0; n < computation.blocks.size(); ++n) {
    const Body& body = computation.blocks[n].body;
    std::size_t early = body.size();
    while (early > 0 && ranges[n][early - 1] == Extent{}) --early;
    for (std::size_t at = 0; at < body.size(); ++at)
      (at < early ? joint.early.blocks[n].body : joint.late[n]).push_back(body[at]);
  }
}

void add(std::vector<Joint>& joints, const Program& program) {
  const Extents extents = compute_extents(program);
  auto next = joints.begin();
  for (std::size_t n = 0; n < program.computations.size(); ++n) {
    const Computation& computation = program.computations[n];
    auto host = std::find_if(next, joints.end(), [&](const Joint& old) { return sweep_alike(old.early, computation); });
    if (host == joints.end()) host = joints.insert(next, empty_like(computation));
    join(*host, computation, extents.statements[n]);
    next = host + 1;
  }
}

}  // namespace

std::vector<Computation> interleave(const std::vector<Program>& programs) {
  std::vector<Joint> joints;
  for (const Program& program : programs) add(joints, program);

  std::vector<Computation> computations;
  for (Joint& joint : joints) {
    for (std::size_t n = 0; n < joint.late.size(); ++n)
      std::ranges::copy(joint.late[n], std::back_inserter(joint.early.blocks[n].body));
    computations.push_back(std::move(joint.early));
  }
  return computations;
}

}  // namespace plumbline::fuzz
