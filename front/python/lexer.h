#pragma once

#include <string_view>
#include <vector>

#include "support/diagnostic.h"

namespace plumbline::front {

struct Token {
  enum class Kind { Name, Number, String, Operator };
  Kind kind = Kind::Operator;
  std::string_view text;  ///< Points into the source. A string keeps its prefix and quotes.
  int line = 0, column = 0;
  int brackets = 0;  ///< How many are open around it. A bracket is outside itself.
};

/// What Python reads as one line, however many it spans in the file.
struct LogicalLine {
  std::string_view indentation;
  std::vector<Token> tokens;  ///< Never empty.
};

/// Splits any Python file, with balanced brackets and closed strings, into tokens. Throws `IllegalProgram`.
[[nodiscard]] std::vector<LogicalLine> tokenize(const std::shared_ptr<const Source>& source);

[[nodiscard]] SourcePos position_of(const Token& token, const std::shared_ptr<const Source>& source);

}  // namespace plumbline::front
