#pragma once

#include <optional>

#include <optional>

namespace plumbline::bench {

struct Triad {
  double bytes_per_second = 0;  ///< Counting each of the three arrays once.
  int threads = 0;
};

/// Times `a = b + s * c` on arrays that outgrow the caches, with the `cpu` backend's threads. It takes the better of
/// plain and streaming stores. Nothing if it cannot run here.
[[nodiscard]] std::optional<Triad> measure_triad();

}  // namespace plumbline::bench
