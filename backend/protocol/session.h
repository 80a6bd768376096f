// A long-lived process that takes and gives JSON lines.
#pragma once

#include <filesystem>
#include <variant>

#include "backend/failure.h"
#include "support/json.h"
#include "support/process.h"

namespace plumbline::backend {

using Answer = std::variant<Json, Failure>;

/// The process and all that it starts end with the process that made this object, however that ends. A fork of that
/// one may talk to it, and may stop it.
class Session {
 public:
  /// Throws `std::system_error`.
  explicit Session(const std::vector<std::string>& command);
  ~Session();

  [[nodiscard]] bool is_alive() { return !keeper_.has_ended(); }

  /// A folder that goes when the process does. It is the process's `TMPDIR`.
  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

  /// Gives `request` a new `id`, and sends it.
  void send(Json request);

  /// The next object with the last request's `id`. If the process ends or `timeout` passes first, it is stopped.
  [[nodiscard]] Answer receive(Seconds timeout);

 private:
  [[nodiscard]] std::optional<Answer> take_answer();
  void stop();
  [[nodiscard]] Failure fail(Failure failure);

  std::filesystem::path scratch_;
  Process keeper_;  ///< It runs the command, and outlives it to remove its files and say how it ended.
  std::int64_t id_ = 0;
  std::string unparsed_;
};

}  // namespace plumbline::backend
