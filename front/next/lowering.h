// From the syntax of a program and its operators to the tree. Calls mean substitution, tuples are taken apart, and each
// value that has a name becomes a temporary.
#pragma once

#include "front/next/items.h"
#include "front/python/errors.h"
#include "ir/build.h"

namespace plumbline::front::next {

/// Of operations that each need the one before, through all names, calls and statements. The oracle recurses as deep.
inline constexpr int kMaxChain = 4000;

/// The parameters that only the lowering itself brings to light. They must come before every temporary.
struct Discoveries {
  struct Table {
    std::string name;
    Dimensions dimensions;
    std::optional<ir::DimensionId> neighbours;
    SourcePos pos;
  };
  std::vector<ir::Dimension> dimensions;
  std::vector<Table> tables;
  std::optional<Spec> result;  ///< Of an operator that is called directly.
};

/// A parameter, or a member of one, as the caller sees it.
struct Declared {
  std::string name;
  Spec spec;
  std::vector<Declared> members;
};

struct Lowered {
  ir::Program program;
  Discoveries discoveries;
  std::vector<Declared> parameters;  ///< With `out` as the last, if the entry is an operator.
  std::vector<Callable> callables;   ///< Each comes after those that it calls.
  std::string embedded_only;         ///< What it does that only embedded execution takes, if anything.
};

class Lowering {
 public:
  /// The tree is whole only if `discoveries` are those of an earlier run.
  Lowering(Module& module, Discoveries discoveries);

  // programs.cpp
  [[nodiscard]] Lowered run(const Callable& entry) &&;

 private:
  /// One call of a `def`.
  struct Frame {
    const Function* function = nullptr;
    std::map<std::string, Item> names;
    std::vector<std::pair<Term, Item>> returns;  ///< Each with the condition on which it is reached.
  };

  /// A store, whose result a later statement may read.
  struct Pending {
    Term value;
    std::vector<ir::Store::Extent> box;
    SourcePos pos;
  };

  // terms.cpp: types, dimensions and temporaries.
  void spend(std::int64_t nodes, const SourcePos& pos);
  ir::DimensionId id_of(const ir::Dimension& dimension);
  ir::DimensionId dimension_of(const Item& item, const SourcePos& pos);
  [[nodiscard]] const ir::Dimension& dimension(ir::DimensionId id) const { return program_.dimensions[id]; }
  [[nodiscard]] Dimensions united(Dimensions first, const Dimensions& second, const SourcePos& pos) const;
  Spec spec_in(const Value& type, const SourcePos& pos);
  const Spec& annotation_of(const Node& annotation, Place place);
  const Spec& spec_of_parameter(const Function& function, const Parameter& parameter);
  void require_spec(const Spec& wanted, const Item& given, const std::string& what, const SourcePos& pos) const;
  /// `node`, of the terms that are its operands.
  Term compose(decltype(ir::Expr::node) node, Type type, std::initializer_list<const Term*> operands,
               const SourcePos& pos);
  ir::FieldId add_temporary(const std::string& name, Type type, const Dimensions& dimensions, const SourcePos& pos);
  [[nodiscard]] Term fetch(ir::FieldId field, Term like, const SourcePos& pos) const;
  /// One that costs nothing to repeat. Without a name it is the lowering's own.
  Term named(const Term& term, const std::string& name, const SourcePos& pos);
  Item named(const Item& item, const std::string& name, const SourcePos& pos);
  std::string name_of_member(const std::string& owner, const Line* record, std::size_t position, const SourcePos& pos);

  // expressions.cpp
  Item evaluate(const Node& node);
  Term term_of(const Node& node) { return term_in(evaluate(node), node.pos); }
  [[nodiscard]] bool is_local(const std::string& name) const;
  Item evaluate_name(const Node& node);
  Item evaluate_outside(const Node& node, Place place);
  Item item_for(const Value& value, const SourcePos& pos);
  Item evaluate_attribute(const Node& node);
  Item evaluate_subscript(const Node& node);
  std::int64_t whole_literal(const Node& node);
  Term flag_of(const Node& node);
  Item choose(const Term& flag, const Item& if_true, const Item& if_false, const SourcePos& pos);

  // operators.cpp
  Item evaluate_unary(const Node& node);
  Item evaluate_binary(const Node& node);
  Term unary(ir::UnaryOp op, const Term& x, const SourcePos& pos);
  Term binary(ir::BinaryOp op, const Term& a, const Term& b, const SourcePos& pos);
  Term select(const Term& condition, const Term& if_true, const Term& if_false, bool guards, const SourcePos& pos);
  Term cast(Type type, const Term& x, const SourcePos& pos);
  void require_numbers(std::string_view what, const Term& a, const Term& b, const SourcePos& pos) const;
  Term power(const Term& base, const Term& exponent, const SourcePos& pos);
  Term truncated_remainder(const Term& dividend, const Term& divisor, const SourcePos& pos);
  Term floor_division(const Term& dividend, const Term& divisor, const SourcePos& pos);

  // builtins.cpp
  Item call_builtin(const std::string& name, const Node& call);
  Item call_type(DType type, const Node& call);
  Item call_choice(const std::string& name, const Node& call);
  Item call_broadcast(const Node& call);

  // shifts.cpp
  Shift shift_in(const Item& item, const SourcePos& pos);
  Shift shift_along(const ir::Dimension& line, const Node& node);
  Shift shift_by_field(const Node& call);
  IndexSet compare_with_index(ir::DimensionId id, ir::BinaryOp op, const Term& bound, const SourcePos& pos);
  Term within(ir::FieldId target, const std::vector<ir::Store::Extent>& box, const SourcePos& pos);
  Term unless_overwritten(Term field, ir::DimensionId along, const SourcePos& pos);
  ir::FieldId table_for(Discoveries::Table wanted);
  Term shifted(const Term& field, const Shift& shift, const SourcePos& pos);
  Term slot_of(const Term& field, Slot slot, const SourcePos& pos);
  Term reduce(ir::BinaryOp op, const Node& call);

  // statements.cpp. Each says whether it has returned on every path.
  bool perform(const std::vector<Statement>& body, const Term& reached);
  bool perform_if(const Statement& statement, const Term& reached);
  void assign(const Node& target, const Item& value, const SourcePos& pos);

  // calls.cpp
  Item evaluate_call(const Node& call);
  Callable callee_of(const Value& value, const Node& call);
  std::vector<Item> arguments_of(const Function& function, const Node& call, std::size_t first);
  Item call(const Callable& callee, const Node& call);
  Item run_body(const Callable& callee, const std::vector<Item>& arguments, const SourcePos& pos);
  Item construct(const Line& record, const Node& call);
  Item call_scan(const Callable& scan, std::vector<Item> arguments, const SourcePos& pos);
  Item initial_carry(const Value& value, const Spec& spec, const SourcePos& pos);
  Item at_one_level(const Item& argument, const Spec& spec, const std::string& name, ir::Scan& scan,
                    const SourcePos& pos);
  void note_callable(const Callable& callable);

  // programs.cpp
  Item declare(Declared& declared, const SourcePos& pos);
  void declare_tables();
  Term latest(const Term& parameter, const SourcePos& pos);
  void run_statement(const Statement& statement);
  Item targets_of(const Node& out, bool has_domain);
  void slice(const Term& target, const Node& slices);
  void set_domains(const Item& targets, const Node& domain);
  [[nodiscard]] std::vector<ir::Store::Extent> whole_box(ir::FieldId target, const SourcePos& pos) const;
  void store(const Item& targets, const Item& result, const SourcePos& pos);

  Module& module_;
  Lowered lowered_;
  ir::Program& program_ = lowered_.program;
  Frame* frame_ = nullptr;
  ir::Body* body_ = nullptr;
  std::optional<Dimensions> scanning_;  ///< In the body of a scan: the dimensions on which its scalars vary.
  std::map<const Node*, Spec> annotations_;
  std::map<std::string, ir::FieldId> tables_;
  const Frame* program_frame_ = nullptr;                         ///< While the arguments of a statement are read.
  std::map<ir::FieldId, std::vector<ir::Store::Extent>> boxes_;  ///< Those of the current statement.
  std::map<ir::FieldId, std::vector<Pending>> pending_;
  std::map<ir::FieldId, Term> versions_;
  std::vector<const Line*> active_;
  std::int64_t nodes_ = 0;
  int depth_ = 0;
};

/// Marks a node as the lowering's own, by giving it no length.
[[nodiscard]] inline SourcePos made_at(SourcePos pos) { return pos.length = 0, pos; }

}  // namespace plumbline::front::next
