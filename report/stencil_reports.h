// The JUnit file and the HTML page of `check`, `verify`, `compare` and `explain`.
#pragma once

#include "report/markup.h"
#include "report/output_files.h"
#include "verify/project/discovery.h"
#include "verify/verify.h"

namespace plumbline::report {

class StencilReports {
 public:
  explicit StencilReports(std::string command) : suite_(std::move(command)) {}

  OutputFile junit{"--junit", "", FileKind::Junit}, html{"--html", "", FileKind::Html};

  [[nodiscard]] bool wants_charts() const { return !html.path.empty(); }

  /// Throws `InputError` unless the reports can be written without loss of `sources`, or of anything else.
  void check(const std::vector<std::string>& sources) const;

  /// Pictures for the stencil that is added next.
  void draw(const std::string& label, const verify::Result& result);
  /// In place of its text.
  void explain(const Outcome& introduction, const verify::Result& result, const std::string& summary,
               const std::vector<Note>& lines);
  void add(const verify::Located& located, const Outcome& outcome);

  /// One that cannot be written is an error that does not hide the verdict.
  void write(Outcome& whole);

 private:
  JunitSuite suite_;
  std::string pictures_, explanation_, troubled_sections_, agreed_sections_;
  Clock::time_point started_ = Clock::now();
};

}  // namespace plumbline::report
