// What fed what in an `ieee` run.
#pragma once

#include <unordered_map>

#include "interp/observers/trace/passes.h"

namespace plumbline::interp {

class Graph {
 public:
  /// 0 stands for what no statement made: inputs and literals.
  using Node = std::uint32_t;

  explicit Graph(const ir::Program& program) : program_(program) {}

  // Each of these throws `InputError` once the graph is too large.

  [[nodiscard]] Node both(Node a, Node b) { return a == 0 || a == b ? b : b == 0 ? a : add({a, b}); }
  [[nodiscard]] Node with_loss(Node source, Loss loss);
  [[nodiscard]] Node with_store(Node source, const Place& place, const ir::Stmt& stmt, Scalar value, ir::Location name);
  /// A test that could go either way. It matters even where `ieee` stores nothing under it.
  void add_doubt(Node source, const ir::Stmt& stmt, ir::Index3 point, Scalar value, Loss loss);

  /// All that `last`, the value left in `target`, comes from.
  [[nodiscard]] Trace slice(Node last, const Place& target) const;

 private:
  struct Event {
    TraceStep step;
    std::int64_t earlier = 0;  ///< Stores by the same statement in the same place.
  };

  Node add(std::pair<Node, Node> sources);
  void reach(Node from, std::vector<bool>& reached) const;
  void reach_doubts(const Place& target, std::vector<bool>& reached) const;
  [[nodiscard]] std::vector<Loss> losses_of(Node event, std::vector<bool>& reported) const;

  const ir::Program& program_;
  std::vector<std::pair<Node, Node>> sources_{{0, 0}};
  std::map<Node, Event> events_;
  std::unordered_map<Node, Loss> losses_;
  std::map<StoreKey, std::int64_t> counts_;
};

}  // namespace plumbline::interp
