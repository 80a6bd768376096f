// Runs a pack, and finds out which of its programs made it fail.
#include <algorithm>

#include "backend/failure.h"
#include "fuzz/campaign/pack.h"
#include "fuzz/campaign/trial_run.h"
#include "fuzz/next/pack.h"

namespace plumbline::fuzz {
namespace {

using Members = std::vector<TrialRun*>;

Specimen specimen_in(const Pack& pack, std::size_t call) {
  return {pack.program.pos.source->text, pack.program, pack.calls[call]};
}

std::pair<Members, Members> halves_of(const Members& members) {
  const auto middle = members.begin() + std::ssize(members) / 2;
  return {{members.begin(), middle}, {middle, members.end()}};
}

/// A message that names most of them only quotes the program.
Members named_in(const std::string& message, const Members& members, const Pack& pack) {
  Members named;
  for (std::size_t n = 0; n < members.size(); ++n) {
    if (mentions(message, pack, n)) named.push_back(members[n]);
  }
  return named.size() > members.size() / 2 ? Members() : named;
}

bool is_single_block(const TrialRun& member, const backend::Backend& backend) {
  const ir::Program program = as_given_to(backend, member.specimen()).program;
  return program.computations.size() == 1 && program.computations.front().blocks.size() == 1;
}

class Unpacker {
 public:
  Unpacker(std::int64_t subject, const Setup& setup) : subject_(subject), setup_(setup) {}

  /// Says whether any failed.
  bool test(const Members& members) const {
    if (members.size() < 2) return !members.empty() && members.front()->test(subject_, setup_);
    const std::optional<Pack> pack = pack_of(members);
    if (!pack) return test_halves(members);

    const std::vector<backend::Execution> runs = backend::execute(
        setup_for(members).target(), pack->program, pack->calls, setup_.verify.timeout, backend::AfterFailure::GiveUp);
    const auto broken =
        std::ranges::find_if(runs, [](const backend::Execution& run) { return run.failure.has_value(); });
    if (broken == runs.end()) return judge(members, *pack, runs);
    if (broken->failure->kind == backend::Failure::Kind::Unavailable)
      throw backend::Unavailable(broken->failure->message);
    if (test_suspects_apart(members, *pack, *broken->failure)) return true;
    return broken->failure->is_backends_fault() && blame_pack(*members.front(), *pack, broken - runs.begin());
  }

 private:
  /// A build that keeps to the strict policy keeps to the others too. Each member is judged under its own.
  Setup setup_for(const Members& members) const {
    return std::ranges::any_of(members, &TrialRun::is_strict) ? strict_if_able(setup_) : setup_;
  }

  std::optional<Pack> pack_of(const Members& members) const {
    std::vector<Member> parts;
    for (const TrialRun* member : members)
      parts.push_back({as_given_to(*setup_.backend, member->specimen()).program, &member->calls()});
    if (parts.front().program.script) return next::make_pack(parts);
    return make_pack(parts, setup_.backend->profile().dense_packs);
  }

  /// Runs it as it was generated and, if that passes, with its fields as layers.
  bool test_suspect(TrialRun& member, std::size_t call, verify::Verdict in_pack) const {
    if (member.test(subject_, setup_, in_pack)) return true;
    const std::optional<Pack> own = pack_of({&member});
    return own && blame_pack(member, *own, call);
  }

  bool test_halves(const Members& members) const {
    const auto [first, second] = halves_of(members);
    const bool failed = test(first);
    return test(second) || failed;
  }

  bool stop_at(const Members& members, const std::string& stage) const {
    const std::optional<Pack> pack = pack_of(members);
    if (!pack && members.size() > 1) return true;  // Its halves will tell.
    Setup brief = setup_;
    brief.stop_after = stage;
    const Specimen specimen = pack ? specimen_in(*pack, 0) : members.front()->specimen();
    const std::optional<backend::Failure> failure =
        backend::execute(brief.target(), specimen.program, {&specimen.call, 1}, brief.verify.timeout).front().failure;
    return failure && !failure->stage.empty();
  }

  /// Those that stop at `stage` by themselves. Builds that end there are short, so halving is cheap.
  Members stoppers_among(const Members& members, const std::string& stage, bool stop_together = false) const {
    if (members.empty() || ((!stop_together || members.size() == 1) && !stop_at(members, stage))) return {};
    if (members.size() == 1) return members;
    const auto [first, second] = halves_of(members);
    Members stoppers = stoppers_among(first, stage);
    std::ranges::copy(stoppers_among(second, stage, stoppers.empty()), std::back_inserter(stoppers));
    return stoppers;
  }

  /// First those that the message names, then those that stop as early, and then the rest in one pack. Without a
  /// culprit the fault needs several programs together, and would come back in that pack.
  bool test_suspects_apart(const Members& members, const Pack& pack, const backend::Failure& failure) const {
    Members rest = members, stoppers;
    bool failed = false;
    const auto take_out = [&](const Members& suspects) {
      for (TrialRun* suspect : suspects) {
        failed |= test_suspect(*suspect, 0, verify::verdict_of(failure));
        std::erase(rest, suspect);
      }
    };
    take_out(named_in(failure.message, members, pack));
    if (!failed && !failure.stage.empty()) stoppers = stoppers_among(rest, failure.stage, rest == members);
    take_out(stoppers);
    return (failed || !stoppers.empty() ? test(rest) : test_halves(rest)) || failed;
  }

  bool judge(const Members& members, const Pack& pack, const std::vector<backend::Execution>& runs) const {
    Members wrong;
    std::vector<std::size_t> calls;
    for (std::size_t n = 0; n < members.size(); ++n) {
      const ir::Program program = members[n]->specimen().program;
      std::vector<backend::Execution> own;
      for (const backend::Execution& run : runs) own.push_back({{}, share_of(pack, n, program, run.arrays)});
      if (const auto call = members[n]->accept(setup_, own)) wrong.push_back(members[n]), calls.push_back(*call);
    }
    if (wrong.empty()) return false;
    bool failed = false;
    // One fault may spoil the results of a whole loop nest, and running each of those alone would take minutes.
    if (wrong.size() > std::max<std::size_t>(3, members.size() / 4)) {
      failed = test_halves(wrong);
    } else {
      for (std::size_t n = 0; n < wrong.size(); ++n)
        failed |= test_suspect(*wrong[n], calls[n], verify::Verdict::Wrong);
    }
    return failed || blame_pack(*wrong.front(), pack, calls.front());
  }

  /// A pack is a legal program too, so it is the finding if only it fails.
  bool blame_pack(TrialRun& member, const Pack& pack, std::size_t call) const {
    Failure failure{specimen_in(pack, call), setup_for({&member})};
    failure.seen = observe(failure.specimen, failure.setup);
    if (failure.seen.is_fault()) member.record(failure, subject_);
    return failure.seen.is_fault();
  }

  std::int64_t subject_;
  const Setup& setup_;
};

}  // namespace

void test_packed(const Members& members, std::int64_t subject, const Setup& setup) {
  // All in a dense pack share a few fields, so a fault in joining one program's loop nests would spoil the rest.
  // Those of several blocks therefore get a pack of their own.
  const bool dense = setup.backend->profile().dense_packs;
  Members single_blocks, others;
  for (TrialRun* member : members) {
    (dense && is_single_block(*member, *setup.backend) ? single_blocks : others).push_back(member);
  }
  const Unpacker unpacker(subject, setup);
  unpacker.test(single_blocks);
  unpacker.test(others);
}

}  // namespace plumbline::fuzz
