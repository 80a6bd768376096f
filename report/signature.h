// What `check` says about a legal program.
#pragma once

#include "front/parse.h"
#include "report/outcome.h"

namespace plumbline::report {

/// `title` names it. Each parameter gets a line with its access and its halo.
void describe_legal(const std::string& title, const front::Parsed& parsed, Outcome& outcome);

}  // namespace plumbline::report
