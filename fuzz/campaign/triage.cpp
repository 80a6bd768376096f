#include "fuzz/campaign/triage.h"

#include <algorithm>
#include <bit>

#include "support/files.h"

namespace plumbline::fuzz {
namespace {

namespace fs = std::filesystem;

/// Shrinking costs as much as dozens of programs. So of failures that look alike the 1st, 2nd, 4th, 8th ... are shrunk,
/// and any that comes this many programs after the last: a second fault may be hiding among them.
constexpr std::int64_t kProgramsBetweenShrinks = 400;
/// A wrong guess matters more where the finding is known, since the campaign then passes. Failures that look like one
/// are all shrunk, up to a few and one more for every so many programs.
constexpr std::int64_t kFirstKnownShrinks = 4, kProgramsForAKnownShrink = 16;
/// One refusal of an external backend comes in many forms, each of which takes minutes to shrink.
constexpr std::size_t kFindingsForARefusal = 3;

std::string name_of(const Finding& finding) { return finding.folder.filename().string(); }

}  // namespace

Triage::Triage(Folder folder, std::vector<Bucket> buckets, std::function<bool(const Finding&)> is_known)
    : folder_(std::move(folder)), buckets_(std::move(buckets)), is_known_(std::move(is_known)) {
  std::erase_if(buckets_, [&](const Bucket& bucket) { return !front::is_case(folder_.findings() / bucket.finding); });
  std::set<std::string> loaded;
  for (const Bucket& bucket : buckets_) {
    if (loaded.insert(bucket.finding).second) findings_.push_back(load_finding(folder_.findings() / bucket.finding));
  }
}

bool Triage::agree_on_known(const Bucket& bucket, const Suspect& suspect) const {
  return std::ranges::any_of(findings_, [&](const Finding& finding) {
    return name_of(finding) == bucket.finding && finding.known_as == suspect.known_as &&
           is_known_(finding) != suspect.known_as.empty();
  });
}

Bucket* Triage::bucket_for(const Suspect& suspect) {
  Bucket* closest = nullptr;
  for (Bucket& bucket : buckets_) {
    if (!may_explain(bucket.signature, suspect.signature) || !agree_on_known(bucket, suspect)) continue;
    if (!closest || bucket.signature.traits.size() > closest->signature.traits.size()) closest = &bucket;
  }
  return closest ? closest : worn_bucket_for(suspect);
}

Bucket* Triage::worn_bucket_for(const Suspect& suspect) {
  const Signature& look = suspect.signature;
  if (!suspect.known_as.empty() || !is_external(look) || !look.symptom.starts_with("refused: ")) return nullptr;
  std::vector<std::string> alike;
  for (const Finding& finding : findings_) {
    const bool has_symptom = finding.signature.backend == look.backend && finding.signature.symptom == look.symptom;
    if (has_symptom && finding.shrunk && !is_known_(finding)) alike.push_back(name_of(finding));
  }
  if (alike.size() < kFindingsForARefusal) return nullptr;
  const auto first = std::ranges::find(buckets_, alike.front(), &Bucket::finding);
  return first == buckets_.end() ? nullptr : &*first;
}

bool Triage::has_seen(const Suspect& suspect) const {
  return std::ranges::any_of(buckets_,
                             [&](const Bucket& bucket) { return may_explain(bucket.signature, suspect.signature); });
}

bool Triage::presume(const Suspect& suspect, std::int64_t position) {
  Bucket* bucket = bucket_for(suspect);
  if (!bucket) return false;
  const bool known = !suspect.known_as.empty();
  const bool affordable = bucket->matches - bucket->presumed < kFirstKnownShrinks + position / kProgramsForAKnownShrink;
  const bool due = std::has_single_bit(static_cast<std::uint64_t>(++bucket->matches)) ||
                   position - bucket->last_shrunk >= kProgramsBetweenShrinks ||
                   (known && affordable && !is_external(suspect.signature));
  // An external backend's signatures are finer and its builds slower, so steering looks behind its new findings.
  if (due && (known || !is_external(suspect.signature))) {
    bucket->last_shrunk = position;
    return false;
  }
  ++bucket->failures;
  ++bucket->presumed;
  remove_case(folder_.pending() / suspect.name);
  return true;
}

const Finding* Triage::file(const Suspect& suspect, std::int64_t position, bool has_shrunk_case) {
  const fs::path home = folder_.findings() / suspect.name;
  // A run that was killed may have filed this very failure.
  const bool filed = front::is_case(home);
  Finding finding =
      load_finding(filed ? home : folder_.pending() / (has_shrunk_case ? shrunk_name(suspect) : suspect.name));
  const auto cause = std::find_if(findings_.begin(), findings_.end(), [&](const Finding& earlier) {
    return is_known_(earlier) == is_known_(finding) && repeats(earlier, finding);
  });
  const bool is_new = cause == findings_.end();
  const std::string name = is_new ? suspect.name : name_of(*cause);
  if (is_new && !filed) {
    std::error_code error;
    fs::rename(finding.folder, home, error);
    if (error) throw file_error(home, "cannot move a finding here: " + error.message(), "", "unwritable-file");
    finding.folder = home;
  }

  // The pass that is blamed may change as a program shrinks, and the bucket must catch programs like the original.
  Signature look = suspect.signature;
  const Signature& needed = is_new ? finding.signature : cause->signature;
  std::erase_if(look.traits, [&](const std::string& trait) { return !needed.traits.contains(trait); });
  auto bucket = std::find_if(buckets_.begin(), buckets_.end(), [&](const Bucket& other) {
    return other.finding == name && may_explain(other.signature, look);
  });
  if (bucket == buckets_.end()) bucket = buckets_.insert(bucket, {.signature = look, .finding = name, .matches = 1});
  ++bucket->failures;
  if (!is_new && !finding.shrunk) ++bucket->presumed;
  bucket->last_shrunk = position;

  remove_case(folder_.pending() / shrunk_name(suspect));
  remove_case(folder_.pending() / suspect.name);
  return is_new ? &findings_.emplace_back(std::move(finding)) : nullptr;
}

}  // namespace plumbline::fuzz
