// The places of a source at which a slip may be. One place is several nodes where a function is inlined twice.
#pragma once

#include <deque>
#include <unordered_map>

#include "ir/program.h"

namespace plumbline::verify::suspects {

/// A statement, and where it stands.
struct Seat {
  ir::StmtRef stmt;
  const Seat* parent = nullptr;
  const ir::Body* body = nullptr;
  std::size_t computation = 0, number = 0;  ///< Statements are numbered in the order of the text, outer ones first.
  const ir::Scan* scan = nullptr;           ///< That whose locals it sees.
};

/// An expression, and where it stands.
struct Spot {
  ir::ExprRef expr, root;  ///< `root` is the operand of the statement that holds it.
  const ir::Expr* parent = nullptr;
  const Seat* seat = nullptr;
  const ir::Scan* scan = nullptr;
  bool in_index = false;  ///< It is part of an index or of a bound.
  bool decides = false;   ///< It is compared, or is an operand of `min` or `max`.
};

struct Site {
  SourcePos pos;
  std::string text;
  std::vector<const Spot*> spots;

  [[nodiscard]] const Spot& first() const { return *spots.front(); }
};

class Sites {
 public:
  explicit Sites(const ir::Program& original);
  Sites(const Sites&) = delete;
  Sites& operator=(const Sites&) = delete;

  ir::Program program;  ///< A copy in which no node stands twice.
  std::deque<Seat> seats;
  std::vector<Site> expressions;
  std::vector<std::vector<const Seat*>> statements;  ///< Those that come from one place, together.

  [[nodiscard]] const Spot& spot_of(const ir::Expr& expr) const { return spots_.at(&expr); }
  [[nodiscard]] bool has_seat(const ir::Stmt& stmt) const { return seat_of_.contains(&stmt); }
  [[nodiscard]] const Seat& seat_of(const ir::Stmt& stmt) const { return *seat_of_.at(&stmt); }
  /// As the source has it. A value of gt4py.next knows only where it was made, so it goes by its name.
  [[nodiscard]] std::string text_of(const ir::Expr& expr) const;
  [[nodiscard]] SourcePos pos_of(const ir::Expr& expr) const;

 private:
  void add_body(const ir::Body& body, Seat around);
  void add_operands(const Seat& seat, const std::string& key);
  void add_spot(const Spot& spot, const std::string& key_in_parent);

  std::unordered_map<const ir::Expr*, Spot> spots_;
  std::unordered_map<const ir::Stmt*, const Seat*> seat_of_;
  std::unordered_map<std::string, std::size_t> expression_at_, statement_at_;
};

/// `program`, with a node of its own at each place.
[[nodiscard]] ir::Program unshared(const ir::Program& program);

/// Tells lines apart, and sorts them.
using LineKey = std::pair<std::string, int>;
[[nodiscard]] LineKey line_key(const SourcePos& pos);

}  // namespace plumbline::verify::suspects
