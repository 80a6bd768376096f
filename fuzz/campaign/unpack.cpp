// Runs a pack, and finds out which of its programs made it fail.
#include <algorithm>

#include "fuzz/campaign/pack.h"
#include "fuzz/campaign/trial_run.h"
#include "ir/opt/failure.h"

namespace plumbline::fuzz {
namespace {

using Members = std::vector<TrialRun*>;

class Unpacker {
 public:
  Unpacker(std::int64_t subject, const Setup& setup) : subject_(subject), setup_(setup) {}

  /// Says whether any failed.
  bool test(const Members& members) const {
    if (members.size() < 2) return !members.empty() && members.front()->test(subject_, setup_);
    std::vector<Member> parts;
    for (const TrialRun* member : members)
      parts.push_back({as_given_to(*setup_.backend, member->specimen()).program, &member->calls()});
    const std::optional<Pack> pack = make_pack(parts);
    if (!pack) return test_halves(members);

    const std::vector<verify::Execution> runs =
        verify::execute(setup_.target(), pack->program, pack->calls, setup_.verify.timeout, true);
    const auto broken =
        std::ranges::find_if(runs, [](const verify::Execution& run) { return run.failure.has_value(); });
    if (broken == runs.end()) return judge(members, *pack, runs);
    if (broken->failure->verdict == verify::Verdict::Unavailable) throw opt::Unavailable(broken->failure->message);
    if (test_suspects_apart(members, *broken->failure)) return true;
    return status_of(broken->failure->verdict) == verify::Status::Fault &&
           blame_pack(*members.front(), *pack, broken - runs.begin());
  }

 private:
  bool test_halves(const Members& members) const {
    const auto middle = members.begin() + std::ssize(members) / 2;
    const bool first = test({members.begin(), middle});
    return test({middle, members.end()}) || first;
  }

  /// Suspects are those that the message names or, failing that, those that stop as early by themselves.
  bool test_suspects_apart(const Members& members, const verify::Failure& failure) const {
    std::vector<bool> suspected;
    for (std::size_t n = 0; n < members.size(); ++n)
      suspected.push_back(failure.message.find(prefix_of(n)) != std::string::npos);
    const std::ptrdiff_t named = std::ranges::count(suspected, true);
    if (named == 0 || named > std::ssize(members) / 2) {
      if (failure.stage.empty()) return test_halves(members);
      for (std::size_t n = 0; n < members.size(); ++n) suspected[n] = stops_at(*members[n], failure.stage);
    }
    Members rest;
    bool failed = false;
    for (std::size_t n = 0; n < members.size(); ++n) {
      if (suspected[n]) failed |= members[n]->test(subject_, setup_);
      if (!suspected[n]) rest.push_back(members[n]);
    }
    return (rest.size() == members.size() ? test_halves(rest) : test(rest)) || failed;
  }

  bool stops_at(const TrialRun& member, const std::string& stage) const {
    Setup brief = setup_;
    brief.stop_after = stage;
    return !observe(member.specimen(), brief).result.stage.empty();
  }

  bool judge(const Members& members, const Pack& pack, const std::vector<verify::Execution>& runs) const {
    bool failed = false;
    for (std::size_t n = 0; n < members.size(); ++n) {
      const ir::Program program = members[n]->specimen().program;
      std::vector<verify::Execution> own;
      for (const verify::Execution& run : runs) own.push_back({{}, share_of(pack, n, program, run.arrays)});
      const std::optional<std::size_t> wrong = members[n]->accept(setup_, own);
      // One fault may spoil a whole pack, which is then blamed only once.
      if (wrong) failed |= members[n]->test(subject_, setup_) || (!failed && blame_pack(*members[n], pack, *wrong));
    }
    return failed;
  }

  /// A pack is a legal program too, so it is the finding if only it fails.
  bool blame_pack(TrialRun& member, const Pack& pack, std::size_t call) const {
    Failure failure{{pack.program.pos.source->text, pack.program, pack.calls[call]}, setup_};
    failure.seen = observe(failure.specimen, setup_);
    if (failure.seen.is_fault()) member.record(failure, subject_);
    return failure.seen.is_fault();
  }

  std::int64_t subject_;
  const Setup& setup_;
};

}  // namespace

void test_packed(const Members& members, std::int64_t subject, const Setup& setup) {
  Unpacker(subject, setup).test(members);
}

}  // namespace plumbline::fuzz
