// A program in the forms that an external backend has asked for.
#pragma once

#include <filesystem>

#include "backend/protocol/hello.h"
#include "front/parse.h"

namespace plumbline::backend {

/// `program` from its own text and definitions; nothing if it needs other files too.
[[nodiscard]] std::optional<front::Parsed> parsed_alone(const ir::Program& program);

class Parcel {
 public:
  /// Throws `Unsupported` if the backend lacks something that `program` needs.
  Parcel(const ir::Program& program, const Hello& hello);

  /// Why `call`, which fits the program, does not fit what that was lowered to.
  [[nodiscard]] std::optional<std::string> misfit(const ir::Call& call) const;

  /// Replaces `folder` with a case, without inputs if `call` is null, and returns it. Throws `InputError`.
  std::filesystem::path write(const std::filesystem::path& folder, const ir::Call* call) const;

 private:
  ir::Program program_;
  bool lowered_ = false, is_raw_ = false;
  std::string text_;
  std::map<std::string, std::string> more_files_;
};

}  // namespace plumbline::backend
