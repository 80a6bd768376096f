#include "fuzz/next/parts.h"

namespace plumbline::fuzz::next {

const std::vector<Part>& all_parts() {
  static const std::vector<Part> parts{
      {"mesh", 55},
      {"reduction", 80, "mesh"},
      {"min-max-over", 50, "reduction"},
      {"sparse", 60, "mesh"},
      {"neighbour", 60, "mesh"},
      {"no-neighbours", 50, "reduction"},
      {"shift", 60},
      {"staggered", 15, "shift"},
      {"as-offset", 20},
      {"where", 45},
      {"concat-where", 45},
      {"wide-concat", 20, "concat-where"},
      {"broadcast", 30},
      {"scan", 50},
      {"backward", 60, "scan"},
      {"tuple-carry", 60, "scan"},
      {"scan-under-shift", 25, "scan"},
      {"scan-under-concat", 30, "scan"},
      {"if", 35},
      {"early-return", 50, "if"},
      {"conditional", 25},
      {"call", 45},
      {"keyword", 40},
      {"tuple", 40},
      {"starred", 40, "tuple"},
      {"collection", 50, "tuple"},
      {"enum", 25},
      {"integer", 50},
      {"integer-division", 50, "integer"},
      {"modulo", 40, "integer"},
      {"floor-division", 10},
      {"float32", 35},
      {"cast", 50},
      {"min-max", 40},
      {"power", 20},
      {"fmod", 15},
      {"rounding", 20},
      {"library", 25},
      {"special-values", 10},
      {"several-statements", 35},
      {"tuple-out", 40},
      {"own-domains", 40, "tuple-out"},
      {"in-place", 35},
      {"slice", 20},
      {"empty-range", 12},
      {"negative-index", 25},
      {"scalar-arithmetic", 25},
      {"direct", 15},
      {"rebinding", 35},
      {"odd-names", 25},
  };
  return parts;
}

std::set<std::string> with_needs(std::set<std::string> parts) {
  for (auto part = all_parts().rbegin(); part != all_parts().rend(); ++part) {
    if (parts.contains(std::string(part->name)) && !part->needs.empty()) parts.emplace(part->needs);
  }
  return parts;
}

}  // namespace plumbline::fuzz::next
