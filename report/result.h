// Results as text for people and as JSON for scripts.
#pragma once

#include "support/json.h"
#include "verify/verify.h"

namespace plumbline::report {

/// A line with the verdict and what was checked, then indented lines on each fault. It ends in a newline.
[[nodiscard]] std::string render(const verify::Result& result);

/// The same under a label and indented, with `answer` after the verdict. Later fields get only a line each.
[[nodiscard]] std::string render_explained(const std::string& label, const verify::Result& result,
                                           const std::string& answer);
/// All that comes before the fields.
[[nodiscard]] std::string render_verdict(const verify::Result& result);
[[nodiscard]] std::string render(const verify::FieldReport& field);

/// The manual's *result*, but for the policy and the library.
[[nodiscard]] Json to_json(const verify::Result& result);

[[nodiscard]] Json to_json(const verify::Number& number);

/// `axes`, `point` and `indices`.
[[nodiscard]] Json to_json(const ir::Location& location);

/// Adds `file`, `line` and `column` to `object`; each is null where it is not known.
[[nodiscard]] Json with_position(Json object, const SourcePos& pos);

/// An object with `message`, `rule`, `help`, `file`, `line`, `column` and `notes`.
[[nodiscard]] Json to_json(const Diagnostic& diagnostic);

}  // namespace plumbline::report
