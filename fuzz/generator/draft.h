// A program while it is being written: its text so far, and what is known about each of its variables.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "fuzz/features.h"
#include "fuzz/generator/draw.h"
#include "fuzz/generator/texture.h"
#include "fuzz/generator/value.h"

namespace plumbline::fuzz::generator {

/// No call has more levels, columns or points than this. Sums are sized for it.
inline constexpr int kMaxLevels = 17, kMaxColumns = 350, kMaxPoints = 1024;
/// But for a *tall* call, which has from so many levels to so many.
inline constexpr int kLeastTallLevels = 60, kMaxTallLevels = 140;

inline constexpr Range kSigned{-2, 2}, kPositive{0.5, 2};

/// What a mutable variable of that type holds at all times. Since each store is scaled to fit, noise included, any
/// recurrence through it is stable, in a loop, a sweep or a scan.
constexpr Range invariant_of(Type type) {
  return is_float(type) ? Range{-4, 4, 512} : type == Type::Bool ? Range{0, 1} : Range{-9, 9};
}

enum class Kind : std::uint8_t {
  Input,    ///< A parameter that is never written.
  Fixed,    ///< Only the construct that made it writes it, so its range is tight.
  Mutable,  ///< Any statement may write it, within `invariant_of` its type.
  Sink,     ///< A parameter that is never read, so it takes any value.
};

struct Variable {
  std::string name;
  Kind kind = Kind::Fixed;
  Type type = Type::Float64;
  Range range;
  ir::Axes axes = ir::kIJK;  ///< None for scalars and for the locals of functions and scans.
  std::vector<int> data_dims;
  bool parameter = false;
  /// It has values beyond the domain: it is an input, or only wide statements write it. A wide statement reads and
  /// writes wide variables alone, so extending it can never reach an output.
  bool wide = false;
  ir::Interval defined;  ///< The levels of a temporary that hold a value.
  /// If not zero, the current sweep has yet to assign it on this level, and only offsets up to this one have values.
  int behind = 0;
  bool filling = false;      ///< A sweep is giving it its first values, so the levels ahead have none.
  bool hidden = false;       ///< Under construction: nothing else may touch it.
  bool unread = false;       ///< Nothing has used its last value yet.
  int below = 0, above = 0;  ///< How far run-time K offsets reach into a parameter's halo.
  Texture texture;

  // The latest block or step in which each thing happened, for the rules on dependences.
  int born_block = -1, written_block = -1, shifted_block = -1, moved_block = -1;
  int written_step = -1, shifted_step = -1;
};

/// A GTScript function that is ready to be called.
struct Routine {
  std::string name;
  std::vector<Variable> parameters;
  std::vector<Value> results;
  int statements = 0;
  bool loops = false;
};

/// Where the next statement stands.
struct Scope {
  std::vector<Variable*> locals;
  bool closed = false;  ///< In a function or a scan, which cannot see the stencil's parameters.
  bool wide = false;
  bool in_scan = false, in_region = false, masked = false;
  int depth = 0, loops = 0;
  int routines = 0;           ///< How many functions and scans are being written around it.
  Variable* probe = nullptr;  ///< If closed: an argument that is a plain input.
};

struct DraftBlock {
  ir::Order order = ir::Order::Parallel;
  ir::Interval interval;
  bool joins = false;  ///< It belongs to the computation of the block before it.
  std::vector<std::string> lines;
};

class Draft {
 public:
  /// `enabled` is this program's share of the language. It tries hard to use all of `included`.
  Draft(FeatureSet enabled, FeatureSet included, int budget);
  Draft(const Draft&) = delete;

  [[nodiscard]] bool allows(Feature feature) const { return enabled_.has(feature); }
  /// Decides whether to use `feature` here. The odds are better until it has been used once.
  [[nodiscard]] bool wants(Feature feature, int percent);
  /// The same for what a program needs just once or twice, such as a kind of parameter.
  [[nodiscard]] bool wants_first(Feature feature, int percent);
  void use(Feature feature) { used_.add(feature); }
  [[nodiscard]] FeatureSet used() const { return used_; }
  /// How many more statements there is room for.
  [[nodiscard]] int room() const { return budget_ - statements; }

  /// Leaves `temporary` unused, now and then and at most once a program, so that there is dead code to remove.
  void maybe_abandon(Variable& temporary);

  /// Half its floats are then float32, if that is allowed, and all its inputs have full mantissas.
  void mix_precisions();

  [[nodiscard]] Type any_float_type();
  [[nodiscard]] Type any_integer_type();
  [[nodiscard]] std::string fresh_name(std::string_view stem);
  /// A float constant that keeps arithmetic with a value of type `like` in that type, most of the time.
  [[nodiscard]] Value constant(double number, Type like);
  /// A float32 constant, or a plain literal for any other type. It draws nothing, so a call may have several.
  [[nodiscard]] Value constant_of(double number, Type type);
  [[nodiscard]] Value whole(double number) const { return literal(number, literal_int); }
  /// The name of an external with that Python value.
  [[nodiscard]] std::string external(const std::string& value);

  Variable& add_parameter(Variable variable);
  /// Declares a temporary that the current statement assigns, or a local of a function or a scan.
  Variable& add_local(Variable variable);
  /// Declares a temporary with data dimensions, before the computations.
  Variable& add_filled(Variable variable);

  void open_block(ir::Order order, ir::Interval interval, bool joins = false);
  [[nodiscard]] const DraftBlock& block() const { return blocks.back(); }
  [[nodiscard]] int block_id() const { return static_cast<int>(blocks.size()); }
  /// Starts a top-level statement, together with those that prepare it.
  void begin_step(bool wide);

  void add_line(const std::string& text);
  void add_store(const std::string& target, std::string_view op, const Value& value);

  /// The Python file.
  [[nodiscard]] std::string source() const;

  Type literal_int = Type::Int64, literal_float = Type::Float64;
  bool dyadic = true;  ///< Its constants are short binary fractions.
  bool mixed = false;
  int least_levels = 1, least_width = 1, most_levels = kMaxLevels;
  int statements = 0, step = 0;
  int shifts = 0;  ///< How many values have been moved off ties.
  int twin_families = 0;
  int index_nesting = 0;
  const Variable* last_read = nullptr;
  bool may_call = false;  ///< The expression being written is in a place where a function may be called.

  Scope scope;
  std::vector<Variable*> parameters;
  std::vector<DraftBlock> blocks;
  std::vector<std::string>* routine_lines = nullptr;  ///< Where lines go while a function or a scan is written.
  std::vector<std::string> definitions;               ///< The text of each function and scan.
  std::vector<Routine> routines;

 private:
  FeatureSet enabled_, included_, used_;
  int budget_;
  int float32_percent_ = 0;
  bool may_abandon_ = false;
  std::deque<Variable> variables_;
  std::vector<const Variable*> filled_;
  std::set<std::string> names_;
  std::map<std::string, std::string> constants_, externals_;  ///< Names by Python value.
  std::map<std::string, std::string> spelled_constants_;      ///< The same, for those of `constant_of`.
};

/// Whether `name` is among those that `colliding-names` draws on.
[[nodiscard]] bool may_collide(std::string_view name);

/// As in `Field[IJ, np.float64]`.
[[nodiscard]] std::string annotation_of(const Variable& variable);
[[nodiscard]] std::string annotation_of(Type type);

[[nodiscard]] std::string joined(const std::vector<std::string>& items, std::string_view separator = ", ");

}  // namespace plumbline::fuzz::generator
