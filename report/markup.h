// What all reports in HTML and XML share.
#pragma once

#include <map>
#include <string>

#include "verify/status.h"

namespace plumbline::report {

/// As text, or as a quoted attribute, in HTML or XML. What XML cannot hold becomes U+FFFD.
[[nodiscard]] std::string escape(std::string_view text);

/// Escaped, with what stands between backquotes as code.
[[nodiscard]] std::string with_code(std::string_view text);

/// A page that needs no other file. `style` adds to the common one.
[[nodiscard]] std::string html_page(std::string_view headline, verify::Status status, std::string_view style,
                                    std::string_view body);

/// The CSS class that colours a verdict.
[[nodiscard]] std::string_view class_of(verify::Status status);

class JunitSuite {
 public:
  explicit JunitSuite(std::string command) : command_(std::move(command)) {}

  /// `outcome` is `failure`, `error`, `skipped`, or empty for a pass.
  void add(const std::string& group, const std::string& name, const std::string& outcome,
           const std::string& message = "", const std::string& details = "");
  [[nodiscard]] std::string document(double seconds);

 private:
  std::string command_, cases_;
  std::map<std::string, int> counts_;
};

}  // namespace plumbline::report
