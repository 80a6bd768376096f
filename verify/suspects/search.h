// The two searches: for a slip, and for the liberties that a compiler took.
#pragma once

#include "verify/suspects/sites.h"
#include "verify/suspects/suspects.h"
#include "verify/suspects/trials.h"

namespace plumbline::verify::suspects {

inline constexpr std::size_t kMostSuspects = 10;

/// Whether the judge passes the file as a result of that program.
using Passes = std::function<bool(const ir::Program&)>;

/// Both fill in the suspects, and what was tried.
void search_for_slips(const Sites& sites, const Judge& judge, Trials& trials, const Passes& passes, Inquest& inquest);
void search_for_liberties(const Sites& sites, Trials& trials, Inquest& inquest);

/// Unless its line is there, or the list is full.
void add_suspect(Suspect suspect, std::vector<Suspect>& suspects);

}  // namespace plumbline::verify::suspects
