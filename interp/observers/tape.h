// Every operation of an `ieee` run, with what fed it and how strongly.
#pragma once

#include "interp/scalar.h"

namespace plumbline::interp {

/// What to evaluate beside an operand of a statement, each time and in the same state. Its value goes nowhere.
struct Alternative {
  const ir::Expr* written;
  ir::ExprRef other;
};

struct Tape {
  /// Nodes are numbered in the order of the run. 0 stands for the inputs and the literals.
  using Node = std::uint32_t;

  struct Step {
    enum class Kind : std::uint8_t {
      Exact,
      Given,  ///< A float input, where stores are asked for.
      Rounds64,
      Rounds32,
      Choice,  ///< It is `a`, and the condition or the index `b` had a say in that.
    };
    Node a = 0, b = 0;
    double da = 0, db = 0;  ///< The derivatives.
    double value = 0;
    Kind kind = Kind::Exact;
  };

  /// One evaluation of what a statement stores or tests.
  struct Mark {
    const ir::Stmt* stmt;
    const ir::Expr* operand;
    Node node;
  };

  struct Store {
    const ir::Stmt* stmt;
    Node node;
    ir::Location location;
  };

  /// An alternative had another value than this mark. By how much is NaN if it had none, and infinite for a bool.
  struct Deviation {
    Node node;
    double by;
  };

  std::vector<Step> steps{{}};
  std::vector<Mark> marks;
  std::vector<Store> stores;                       ///< Only if they are asked for.
  std::vector<Node> results;                       ///< By element.
  std::vector<std::vector<Deviation>> deviations;  ///< By alternative.
};

struct TapeRequest {
  Columns columns;
  std::vector<ir::Element> elements;  ///< Sorted.
  std::vector<Alternative> alternatives;
  bool wants_stores = false;
};

/// Whether a tape marks the values of this operand of `stmt`.
[[nodiscard]] bool is_marked(const ir::Stmt& stmt, const ir::Expr& operand);

/// No expression may stand twice in `program`. Nothing if the run is too long to keep. Throws `NoMeaning`.
[[nodiscard]] std::optional<Tape> run_taped(const ir::Program& program, const ir::Call& call,
                                            const TapeRequest& request, const Limits& limits = {});

}  // namespace plumbline::interp
