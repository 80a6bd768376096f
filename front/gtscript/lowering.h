// Turns a stencil's syntax into a typed program. Each group of methods has a file of its own.
#pragma once

#include <span>
#include <tuple>

#include "front/gtscript/stencils.h"
#include "front/parse.h"
#include "front/python/errors.h"
#include "ir/build.h"

namespace plumbline::front {

struct Frame;

/// What is assigned to: a name, a subscript or a tuple of them.
struct Target {
  const Node* node = nullptr;
  Frame* frame = nullptr;
  SourcePos pos;  ///< Of the statement.
};

/// A scan's carry, or a part of it: one local, or a tuple.
struct Carry {
  ir::FieldId field = 0;
  std::vector<Carry> members;
};

/// The names of the stencil, or of one call of a function or scan operator.
struct Frame {
  const Function* function = nullptr;
  Place place;
  const Frame* caller = nullptr;
  std::optional<Target> result;  ///< What a function's `return` assigns to, until it has.
  std::map<std::string, ir::FieldId> fields;
  std::set<std::string> borrowed;  ///< Parameters that stand for the caller's own field.
  std::set<std::string> externals;
  std::map<std::string, Carry> tuples;
  std::map<std::string, FieldType> declared;   ///< Annotations that wait for their name's first assignment.
  std::map<std::string, SourcePos> valueless;  ///< Those of `declared` that came without a value.
};

/// What a call calls, if it is no built-in function.
struct Callee {
  const Function* function = nullptr;
  bool lazy = false;
  std::optional<Node> scan;  ///< The decorator, for a scan operator.
  std::optional<ir::ReduceKind> reduction;
};

/// An expression over whole data dimensions, unrolled.
struct Tensor {
  std::vector<std::int64_t> shape;
  std::vector<ir::ExprRef> elements;  ///< In C order.
  std::int64_t size = 1, height = 1;  ///< Of each element, as a tree.
};

class Lowering {
 public:
  Lowering(Module& module, const Line& def);

  /// The result is well typed, but not yet checked for legality. Throws `InputError`.
  [[nodiscard]] Parsed run();

 private:
  using Statements = std::span<const Statement>;
  using Store = std::pair<const Node*, ir::ExprRef>;

  // lowering.cpp: the signature, names, and what is reported.
  void declare_parameter(const Parameter& parameter, Frame& frame);
  void declare_filled(const Statement& statement, Frame& frame);
  FieldType declared_type(const Node& annotation, Frame& frame, bool in_block);
  ir::FieldId add_temporary(const Node& name, Frame& frame, FieldType type);
  ir::FieldId add_field(const std::string& hint, bool keeps_name, FieldType type, const SourcePos& pos);
  Environment environment_of(const Frame& frame, bool sees_fields = true);
  Value constant(const Node& node, const Frame& frame);
  void charge(std::int64_t nodes, const SourcePos& pos);
  void warn(Diagnostic warning);
  void note_addition(const SourcePos& pos, std::string_view rule, std::string_view what);

  // lower_blocks.cpp: computations, intervals and regions.
  void each_live(Statements statements, Frame& frame, const std::function<void(const Statement&)>& lower);
  void import_externals(const Statement& statement, Frame& frame);
  bool holds(const Node& call, const Frame& frame);
  void lower_computation(const Statement& statement, Frame& frame);
  ir::Block lower_block(const Statement& statement, ir::Interval interval, const SourcePos& pos, const Node* horizontal,
                        Frame& frame);
  ir::Interval interval_of(const Node& call, const Frame& frame);
  std::optional<ir::Bound> bound_of(const Node& node, ir::Axes axis, const Frame& frame);
  ir::Span span_of(const Node& node, ir::Axes axis, const Frame& frame);
  void lower_regions(const Node& horizontal, const Statement& statement, Frame& frame);

  // lower_runtime_intervals.cpp
  static bool has_runtime_bound(const Node& interval, const Frame& frame);
  void add_runtime_block(ir::Computation& computation, const Statement& statement, const Node& interval,
                         const Node* horizontal, Frame& frame);
  ir::ExprRef runtime_test(const Node& bound, bool is_start, ir::FieldId levels, ir::Body& prologue,
                           const Frame& frame);

  // lower_statements.cpp
  ir::Body lower_body(Statements statements, Frame& frame);
  void lower_statement(const Statement& statement, Frame& frame);
  void lower_declaration(const Statement& statement, Frame& frame);
  static void require_no_valueless(const Frame& frame);
  void lower_for(const Statement& statement, Frame& frame);
  ir::ExprRef lower_condition(const Node& node, Frame& frame);
  void assign(const Target& target, const Node& value, Frame& frame);
  void pair_up(const Target& whole, const Node& target, const Node& value, Frame& frame, std::vector<Store>& stores);
  void store_in_turn(const Target& target, const std::vector<Store>& stores);
  void store(ir::Access access, const ir::ExprRef& value, const SourcePos& pos);
  void warn_if_truncated(ir::FieldId target, const ir::Expr& value, const SourcePos& pos);
  void emit(ir::StmtRef stmt);

  // lower_expressions.cpp
  ir::ExprRef lower(const Node& node, Frame& frame);
  ir::ExprRef lower_operator(const Node& node, Frame& frame);
  ir::ExprRef lower_builtin(const Node& call, Frame& frame);
  [[nodiscard]] bool is_builtin(std::string_view name) const;
  ir::ExprRef literal_of(const Value& value, const Node& node);

  // lower_accesses.cpp
  std::optional<ir::Access> access_of(const Node& node, Frame& frame, bool writes = false);
  ir::Access absolute_access(const Node& call, ir::FieldId id, Frame& frame);
  void add_offsets(ir::Access& access, const Node& subscript, Frame& frame, bool writes);
  void add_named_offsets(ir::Access& access, const Node& subscript, Frame& frame);
  void add_indices(ir::Access& access, const Node& indices, Frame& frame);
  void note_flat_index(ir::FieldId id, const SourcePos& pos);
  void drop_missing_axes(ir::Access& access, const SourcePos& pos, bool writes);
  ir::Access target_of(const Node& node, Frame& frame, FieldType if_new);
  ir::FieldId whole_target(const Node& node, Frame& frame, FieldType if_new);

  // lower_vectors.cpp
  bool assign_vector(const Target& target, const Node& value, Frame& frame);
  Tensor tensor_of(const Node& node, Frame& frame);
  Tensor elements_of(const ir::Access& access, const SourcePos& pos);
  Tensor product_of(const Tensor& matrix, const Tensor& vector, const SourcePos& pos);

  // lower_calls.cpp
  Callee callee_of(const Node& call, const Frame& frame);
  ir::ExprRef lower_call(const Node& call, Frame& frame);
  void inline_call(const Target& target, const Node& call, const Callee& callee, Frame& frame);
  Frame enter(const Node& call, const Callee& callee, const Frame& caller);
  std::vector<const Node*> arguments_of(const Node& call, const Function& function, std::size_t first);
  void check_target_in_function(const Statement& assignment, const Frame& frame);
  ir::ExprRef argument_value(const Node* argument, const Parameter& parameter, const Function& function, Frame& frame);

  // lower_columns.cpp: scans and reductions.
  void lower_scan(const Target& target, const Node& call, const Callee& callee, Frame& frame);
  Value scan_options(const Callee& callee, ir::Scan& scan);
  Carry declare_carry(const Value& init, const std::string& hint, const Node* names, Frame& frame, ir::Scan& scan);
  const Carry* carry_at(const Node& node, const Frame& frame);
  void pair_up(const Node& target, const Carry& carry, std::vector<Store>& stores);
  void next_values(const Node& value, const Carry& carry, Frame& frame, std::vector<ir::ExprRef>& values);
  void lower_reduction(const Target& target, const Node& call, ir::ReduceKind kind, Frame& frame);

  Module& module_;
  const Function& stencil_;
  StencilOptions options_;
  Parsed parsed_;
  ir::Program& program_ = parsed_.program;
  ir::Body* body_ = nullptr;  ///< Where statements go.
  bool in_scan_ = false;
  const char* forbids_calls_ = nullptr;  ///< The part of a statement that is being read, if it may call no function.
  std::set<std::string, std::less<>> taken_names_;
  std::map<std::string, int> name_counts_;
  std::set<std::tuple<const Source*, int, int, std::string>> warned_;
  std::int64_t argument_updates_ = 0;  ///< How often a function has changed its caller's field so far.
  int depth_ = 0;
  std::int64_t nodes_ = 0;
};

}  // namespace plumbline::front
