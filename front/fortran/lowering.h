// From a routine's syntax to the tree. Every call is inlined, and array operations become loops.
// Each group of members is defined in the file that its comment names.
#pragma once

#include <fmt/format.h>

#include <deque>

#include "front/fortran/excerpt.h"
#include "front/fortran/library.h"
#include "front/fortran/values.h"
#include "ir/routine.h"

namespace plumbline::front::fortran {

/// The flags of the `EXIT`, `CYCLE` and `RETURN` statements that may have run. What follows runs only if none is set.
using Jumps = std::set<ir::FieldId>;

/// One call of a procedure.
struct Frame {
  /// A construct that may be left.
  struct Target {
    std::string name;
    bool is_loop = false;
    std::optional<ir::FieldId> exit, cycle;
  };

  Scope* scope = nullptr;
  Frame* host = nullptr;
  ir::Body prologue;  ///< Sets up its variables, each when it is first named.
  std::map<const Symbol*, Variable> variables;
  std::map<const Symbol*, Variable> actuals;  ///< What it was given for its dummies.
  std::vector<Target*> targets;
  std::optional<ir::FieldId> returned;
  bool is_entry = false;  ///< The routine that is being read, whose dummies are the parameters.
};

/// An actual argument. An optional one that is left out has no value.
struct Argument {
  std::string keyword;
  std::optional<Operand> value;
  SourcePos pos;
};

class Lowering {
 public:
  /// `parameters` are those that an earlier lowering found, since they must be the first fields.
  Lowering(Library& library, Scope& routine, ir::Routine known, std::vector<ir::Field> parameters);

  struct Lowered {
    ir::Program program;
    ir::Routine routine;
    Reached reached;
  };
  [[nodiscard]] Lowered run() &&;

 private:
  /// Where names are looked for.
  struct Context {
    Scope* scope = nullptr;
    Frame* frame = nullptr;
    std::vector<std::pair<std::string, Operand>> names;  ///< Of `ASSOCIATE`, statement functions and implied `DO`s.
  };
  /// Where a variable's storage is.
  struct Home {
    enum class Kind : std::uint8_t { Parameter, Static, Local };
    Kind kind = Kind::Local;
    std::string name;
    Frame* frame = nullptr;
    std::vector<ir::Range> outer;  ///< The dimensions of the arrays that it is a component of.
    bool is_deferred = false, starts_undefined = false, is_read_only = false;
  };
  using Step = std::function<void()>;
  using AtPosition = std::function<void(const Position&)>;
  using Arguments = std::vector<Argument>;
  using Operands = std::vector<Operand>;

  // lowering.cpp: fields, statements and loops.
  [[nodiscard]] ir::FieldId add_field(std::string name, Type type, const SourcePos& pos, bool is_made);
  [[nodiscard]] ir::ViewId add_view(std::string name, ir::FieldId field, std::size_t rank);
  [[nodiscard]] ExprRef read(ir::Access access, const SourcePos& pos);
  void emit(decltype(ir::Stmt::node) node);
  void act(decltype(ir::Action::node) node) { emit(ir::Action{std::move(node)}); }
  void store(ir::Access target, const ExprRef& value);
  void require(const ExprRef& condition, std::string rule, std::string message, std::string help,
               std::vector<ExprRef> shown = {});
  void emit_if(const ExprRef& condition, const Step& then, const Step& otherwise = {});
  [[nodiscard]] ir::Body collect(const Step& step);
  /// Appends to `body` what `step` emits, with the names of `context` and at `pos`.
  void within(Context context, ir::Body& body, const SourcePos& pos, const Step& step);
  [[nodiscard]] ir::FieldId scratch(Type type, const ExprRef& initial = nullptr);
  /// Its present value, whatever is stored later.
  [[nodiscard]] ExprRef frozen(const ExprRef& value);
  /// Cheap enough to stand twice in one expression.
  [[nodiscard]] ExprRef shared(const ExprRef& value);
  void for_each_position(const Extents& extents, const AtPosition& visit);
  void count_node();

  // types.cpp
  [[nodiscard]] Context context_of(Scope& scope) const;
  [[nodiscard]] DataType type_of(const Symbol& symbol);
  [[nodiscard]] DataType type_from(const Node& spec, const Node* length = nullptr);
  [[nodiscard]] DataType with_kind(DataType::Base base, std::int64_t kind, const SourcePos& pos) const;
  [[nodiscard]] std::int64_t constant_integer(const Node& expression);
  [[nodiscard]] std::int64_t constant_integer(const Operand& operand, const SourcePos& pos);
  [[nodiscard]] ExprRef integer(const Node& expression);
  [[nodiscard]] ExprRef condition(const Node& expression);

  // variables.cpp
  [[nodiscard]] Symbol& implicitly_declared(const std::string& name, const SourcePos& pos);
  [[nodiscard]] Variable variable_of(const Symbol& symbol, const SourcePos& pos);
  [[nodiscard]] Variable new_variable(const Symbol& symbol, Frame* frame);
  [[nodiscard]] Variable create(const Symbol& symbol, Home home);
  [[nodiscard]] Variable create_record(Variable variable, const Home& home);
  void create_storage(Variable& variable, const Home& home);
  [[nodiscard]] std::vector<ir::Range> declared_ranges(const Symbol& symbol);
  void set_dimensions(Variable& variable, const std::vector<ir::Range>& ranges) const;
  [[nodiscard]] Variable component(const Variable& whole, const Symbol& member);
  [[nodiscard]] Variable component(const Variable& whole, const std::string& name, const SourcePos& pos);
  /// `whole`, with `change` done to each of its parts that is of no derived type. It then has that rank.
  [[nodiscard]] Variable with_each_leaf(const Variable& whole, std::size_t rank,
                                        const std::function<Variable(const Variable&)>& change);
  [[nodiscard]] Variable temporary(const DataType& type, const Extents& extents);

  // initial_values.cpp
  [[nodiscard]] Variable named_constant(const Symbol& symbol);
  [[nodiscard]] Variable table_of(const DataType& type, const std::vector<ir::Range>& ranges,
                                  std::vector<ExprRef> literals, const std::string& name);
  /// In Fortran's order, if they are all literals.
  [[nodiscard]] std::optional<std::vector<ExprRef>> literals_of(const Operand& operand);
  void initialise(const Variable& variable, const Node& initial);
  void initialise_element(const Variable& whole, const std::vector<ExprRef>& subscripts, const ExprRef& literal);
  void apply_data(const Symbol& symbol);
  void apply_data(const Node& object, std::deque<Operand>& values);
  void for_each_round(const Node& implied_do, const Step& step);

  // parameters.cpp
  [[nodiscard]] ir::FieldId parameter_field(const Variable& variable, const Home& home, std::size_t rank);
  [[nodiscard]] static Home home_of_argument(const Symbol& symbol);
  [[nodiscard]] Variable entry_argument(const Symbol& symbol);
  [[nodiscard]] std::vector<ir::Range> allocated_ranges(const Symbol& symbol);
  void declare_arguments();
  [[nodiscard]] Json describe(const Symbol& symbol, const Variable* variable, const std::string& name);
  [[nodiscard]] Json signature();

  // designators.cpp
  [[nodiscard]] const Operand* bound_name(const std::string& name) const;
  /// Null unless `node` names a variable or a part of one. An absent argument may be named only where it is passed on.
  [[nodiscard]] std::optional<Operand> designator(const Node& node, bool may_be_absent = false);
  [[nodiscard]] std::optional<Operand> named(const Node& name, bool may_be_absent, bool is_applied);
  [[nodiscard]] Operand subscripted(const Variable& variable, const Node& apply, std::size_t skipped);
  [[nodiscard]] std::optional<Operand> component_of_elements(const Node& member);
  [[nodiscard]] Operand gathered(const Variable& variable, const std::vector<std::optional<Operand>>& vectors,
                                 const SourcePos& pos);
  void require_distinct(const Operand& vector, const Variable::Dimension& along, const std::string& name);
  [[nodiscard]] Variable section(const Variable& variable, std::vector<ir::Section::Subscript> subscripts,
                                 std::vector<ExprRef> lower_bounds);
  [[nodiscard]] ir::Section::Subscript all_of(const Variable::Dimension& dimension) const;
  [[nodiscard]] Operand operand_of(const Variable& variable, const SourcePos& pos);
  /// The variable that `operand` is, with its subscripts fixed, or else a copy.
  [[nodiscard]] Variable as_variable(const Operand& operand);
  [[nodiscard]] Variable copy_of(const Operand& operand);

  // expressions.cpp
  [[nodiscard]] Operand evaluate(const Node& node);
  [[nodiscard]] Operand literal(const Node& node);
  [[nodiscard]] Operand unary_operation(const Node& node);
  [[nodiscard]] Operand binary_operation(const Node& node);
  [[nodiscard]] Operand logical_operation(const Node& node);
  void require_no_side_effect(const ir::Body& calls, std::size_t earlier_frames, const Node& operation) const;
  [[nodiscard]] ExprRef power(const ExprRef& base, const ExprRef& exponent, const SourcePos& pos);
  [[nodiscard]] Operand elementwise(const DataType& type, Operands operands, const SourcePos& pos,
                                    std::function<ExprRef(const std::vector<ExprRef>&)> element);
  void require_conformable(const Extents& a, const Extents& b, const SourcePos& pos);
  [[nodiscard]] Operand as_type(const DataType& type, const Operand& operand, const SourcePos& pos);

  // texts.cpp
  [[nodiscard]] Operand text(const std::string& constant);
  [[nodiscard]] Operand unknown(const DataType& type, const SourcePos& pos);
  [[nodiscard]] Operand text_of_length(const Operand& operand, std::optional<std::int64_t> length,
                                       const SourcePos& pos);
  [[nodiscard]] Operand text_operation(const Node& node, const Operand& a, const Operand& b);
  [[nodiscard]] std::optional<Operand> text_intrinsic(const Node& call);
  void write(const Node& statement);

  // constructors.cpp
  [[nodiscard]] Operand array_constructor(const Node& node);
  [[nodiscard]] bool add_scalars(const Node& item, Operands& scalars);
  void for_each_item(const Node& item, const std::function<void(const Operand&)>& visit);
  [[nodiscard]] Operand structure_constructor(const Symbol& type, const Arguments& arguments, const SourcePos& pos);

  // intrinsics.cpp, elementals.cpp, inquiries.cpp, reductions.cpp, rearranging.cpp
  /// Nothing if there is no such function.
  [[nodiscard]] std::optional<Operand> intrinsic(const Node& call);
  /// In the order of `names`, of which the first `needed` must be there.
  [[nodiscard]] std::vector<std::optional<Operand>> arguments_named(const Node& call,
                                                                    std::initializer_list<std::string_view> names,
                                                                    std::size_t needed);
  [[nodiscard]] std::optional<Operand> elemental_intrinsic(const Node& call);
  [[nodiscard]] std::optional<Operand> conversion(const Node& call);
  [[nodiscard]] std::optional<Operand> function_of_two(const Node& call, const std::string& name);
  [[nodiscard]] ExprRef with_sign(const ExprRef& size, const ExprRef& sign, const SourcePos& pos);
  [[nodiscard]] ExprRef remainder(const ExprRef& dividend, const ExprRef& divisor, bool takes_divisors_sign,
                                  const SourcePos& pos);
  [[nodiscard]] std::optional<Operand> inquiry_intrinsic(const Node& call);
  [[nodiscard]] std::optional<Operand> numeric_inquiry(const Node& call);
  [[nodiscard]] Operand bounds_inquiry(const Node& call);
  [[nodiscard]] Operand presence(const Node& call);
  [[nodiscard]] Operand vector_of(const DataType& type, const std::vector<ExprRef>& elements);
  [[nodiscard]] std::optional<Operand> reduction_intrinsic(const Node& call);
  /// Reduces an array value under a mask to a scalar, or to the scalars of a position.
  [[nodiscard]] std::vector<ExprRef> reduced(const std::string& name, const Operand& array,
                                             const std::optional<Operand>& mask);
  [[nodiscard]] ExprRef sum_of(const Operand& array, const std::optional<Operand>& mask);
  [[nodiscard]] std::vector<ExprRef> extreme_of(const std::string& name, const Operand& array,
                                                const std::optional<Operand>& mask);
  [[nodiscard]] Operand reduced_along(const std::string& name, const Operand& array, const std::optional<Operand>& mask,
                                      std::size_t dimension);
  [[nodiscard]] ExprRef inner_product(const Operand& a, const Operand& b, const SourcePos& pos);
  [[nodiscard]] Operand matrix_product(const Node& call);
  [[nodiscard]] std::optional<Operand> rearranging_intrinsic(const Node& call);
  [[nodiscard]] Operand reshaped(const Node& call);
  /// The position that has `count` before it in Fortran's order.
  [[nodiscard]] Position position_after(const ExprRef& count, const Extents& extents);

  // assignments.cpp
  [[nodiscard]] Operand target(const Node& node);
  void assign(const Node& statement, const std::optional<Operand>& mask = {});
  void assign(const Operand& target, const Operand& value, const std::optional<Operand>& mask = {});
  void assign_array(const Operand& target, const Operand& value, const std::optional<Operand>& mask);
  void assign_record(const Variable& target, const Variable& value);
  void reallocate(const Variable& target, const Operand& value);
  void where(const Node& statement, const std::optional<Operand>& outer);
  void allocate(const Node& statement);
  void allocate(const Variable& variable, const std::vector<ir::Range>& ranges);
  void deallocate(const Node& statement);
  void require_own_storage(const Variable& variable);

  // statements.cpp
  [[nodiscard]] Jumps block(std::span<const Node* const> statements);
  [[nodiscard]] Jumps block(const Node& list);
  [[nodiscard]] Jumps statement(const Node& node);
  [[nodiscard]] Jumps construct(const Node& node);
  [[nodiscard]] Jumps arms(std::span<const Node* const> rest, const std::function<ExprRef(const Node&)>& test);
  [[nodiscard]] Jumps select_case(const Node& node);
  [[nodiscard]] Jumps associate(const Node& node);
  [[nodiscard]] Jumps loop_body(const Node& list, ir::Body& body);
  [[nodiscard]] Jumps do_loop(const Node& node);
  [[nodiscard]] Jumps while_loop(const Node& node);
  [[nodiscard]] Jumps jump(const Node& node);
  [[nodiscard]] ExprRef any_of(const Jumps& jumps);

  // calls.cpp
  [[nodiscard]] Operand function_reference(const Node& call);
  void subroutine_call(const Node& call);
  [[nodiscard]] Arguments arguments_of(const Node& call);
  [[nodiscard]] Scope& procedure_named(const Symbol* symbol, const std::string& name, const SourcePos& pos);
  [[nodiscard]] Scope* specific_for(const Symbol& generic, const Arguments& arguments);
  [[nodiscard]] Operand statement_function(const Symbol& function, const Node& call);
  [[nodiscard]] Operand call(Scope& procedure, Arguments arguments, const SourcePos& pos);
  [[nodiscard]] Operand elemental_call(Scope& procedure, Arguments arguments, const SourcePos& pos);
  [[nodiscard]] Operand inline_call(Scope& procedure, const Arguments& arguments, const SourcePos& pos);
  [[nodiscard]] ir::Body run_frame(Frame& frame);
  void find_statement_functions(Scope& scope);

  // association.cpp
  [[nodiscard]] Variable actual_for(const Symbol& dummy, const Argument& argument);
  [[nodiscard]] Variable associated(const Symbol& dummy, Frame& frame);
  [[nodiscard]] Variable associated_array(const Symbol& dummy, const Variable& actual);
  void undefine(const Variable& variable, const SourcePos& pos);
  void emit_unaliased(ir::Body body, const Frame& frame);

  Library& library_;
  Scope& routine_;
  ir::Program program_;
  ir::Routine facts_;
  Reached reached_;

  Context context_;
  ir::Body* body_ = nullptr;
  SourcePos pos_;   ///< Of the statement that is being lowered.
  ir::Body setup_;  ///< The program's first computation.
  std::deque<Frame> frames_;
  std::vector<const Scope*> callers_;
  std::map<const Symbol*, Variable> statics_;
  std::set<const Symbol*> under_way_;
  std::set<const Node*> applied_data_;
  std::map<ir::FieldId, const Frame*> owners_;  ///< Of variables. Null for one that outlives every call.
  std::map<std::string, std::int64_t> texts_;
  std::int64_t nodes_ = 0;
  int depth_ = 0, branches_ = 0;
};

}  // namespace plumbline::front::fortran
