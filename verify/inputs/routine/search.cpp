// Random inputs for a Fortran routine. Nothing says what its integers mean, or how long its assumed shapes are. So all
// start at one small size, and are changed one at a time for as long as the run then gets further.
#include <cmath>

#include "interp/observers/probe.h"
#include "interp/scalar.h"
#include "ir/routine.h"
#include "ir/walk.h"
#include "verify/inputs/flow.h"
#include "verify/inputs/recipe.h"
#include "verify/inputs/routine/supply.h"

namespace plumbline::verify {
namespace {

constexpr std::int64_t kUsualSize = 5, kMostProbes = 600, kMostProbedWork = 60'000'000;
constexpr std::size_t kMostSuspects = 12;

struct Guess {
  ValueRanges ranges;
  std::map<std::pair<std::string, std::size_t>, std::int64_t> extents;  ///< Of assumed dimensions, if not `extent`.
  std::int64_t extent = kUsualSize;
};

struct Attempt {
  Guess guess;
  interp::Probe probe;
  std::int64_t not_finite = 0;
  bool is_idle = false;  ///< It returns, and has written no parameter.

  /// A run that stops has got further if it has done more. One that is idle shows nothing at all.
  [[nodiscard]] auto score() const {
    return std::tuple(!is_idle, !probe.stop, not_finite == 0,
                      probe.stop || not_finite == 0 ? std::ssize(probe.stored) : -not_finite,
                      probe.stop ? probe.work : 0);
  }
};

void add_parameters_in(const ir::ExprRef& expr, const ir::Program& program, std::vector<ir::FieldId>& fields) {
  ir::for_each_expr(expr, [&](const ir::Expr& part) {
    if (const auto* read = std::get_if<ir::Read>(&part.node)) fields.push_back(read->access.field);
    if (const auto* inquiry = std::get_if<ir::Inquiry>(&part.node))
      fields.push_back(program.views[inquiry->view].field);
  });
}

/// The scalars that only ever start a loop or a range.
std::set<ir::FieldId> first_indices(const ir::Program& program) {
  std::vector<ir::FieldId> starts, ends;
  const auto add = [&](const ir::ExprRef& first, const ir::ExprRef& last) {
    if (!last) return;
    add_parameters_in(first, program, starts), add_parameters_in(last, program, ends);
  };
  ir::for_each_stmt(program, [&](const ir::Stmt& stmt) {
    if (const auto* loop = std::get_if<ir::For>(&stmt.node); loop && !program.fields[loop->counter].is_made) {
      const auto* step = std::get_if<ir::Literal>(&loop->step->node);
      if (step && std::get<std::int64_t>(step->value) > 0) add(loop->start, loop->stop);
    }
    const auto* action = std::get_if<ir::Action>(&stmt.node);
    if (const auto* adopt = action ? std::get_if<ir::Adopt>(&action->node) : nullptr) {
      for (const ir::Range& range : adopt->ranges) add(range.lower, range.upper ? range.upper : range.lower);
    }
    if (const auto* section = action ? std::get_if<ir::Section>(&action->node) : nullptr) {
      for (const ir::Section::Subscript& subscript : section->subscripts) add(subscript.first, subscript.last);
    }
  });
  std::set<ir::FieldId> only(starts.begin(), starts.end());
  for (const ir::FieldId field : ends) only.erase(field);
  return only;
}

class RoutineSearch {
 public:
  RoutineSearch(ir::Program& program, const CallRequest& request)
      : program_(program), request_(request), flow_(program) {}

  RandomCall run() {
    const Attempt first = attempt(first_guess());
    Attempt best = first;
    for (bool improves = true; improves && has_time();) {
      improves = false;
      for (const Guess& guess : neighbours(best)) {
        if (!has_time()) break;
        Attempt other = attempt(guess);
        if (other.score() > best.score()) {
          best = std::move(other), improves = true;
          if (!best.probe.stop) break;
        }
      }
    }
    if (best.probe.stop && first.is_idle) best = first;
    RandomCall random{call_for(best.guess), best.guess.ranges};
    ir::check_call(program_, random.call);
    return random;
  }

 private:
  [[nodiscard]] bool has_time() const { return probes_ < kMostProbes && work_ < kMostProbedWork; }
  [[nodiscard]] bool is_free(const ir::Field& field) const {
    return ir::is_parameter(field.role) && !request_.ranges.contains(field.name);
  }

  [[nodiscard]] Guess first_guess() const {
    Guess guess{request_.ranges};
    const std::set<ir::FieldId> firsts = first_indices(program_);
    const std::vector<std::optional<ir::Halo>> used = ir::compute_halos(program_);
    for (ir::FieldId id = 0; id < used.size(); ++id) {
      const ir::Field& field = program_.fields[id];
      const bool is_size = used[id] && is_integer(field.type) && field.data_dims.empty() && !field.starts_undefined;
      const double size = firsts.contains(id) ? 1 : kUsualSize;
      if (is_size && !program_.routine->initial_values.contains(field.name))
        guess.ranges.try_emplace(field.name, ValueRange{size, size});
    }
    for (const auto& [name, range] : request_.ranges) {
      const ir::Field& field = *std::ranges::find(program_.fields, name, &ir::Field::name);
      if (is_integer(field.type) && field.data_dims.empty())
        guess.extent = std::max<std::int64_t>(guess.extent, std::llround(std::min(range.hi, 1e9)));
    }
    return guess;
  }

  ir::Call call_for(const Guess& guess) {
    return supply_routine(
        program_, [&](const ir::Field& field, const std::vector<interp::DeclaredDimension>& dimensions) {
          const auto range = guess.ranges.find(field.name);
          if (range == guess.ranges.end() && program_.routine->initial_values.contains(field.name))
            return program_.routine->initial_values.at(field.name);
          std::vector<std::int64_t> shape;
          for (const interp::DeclaredDimension& dimension : dimensions) {
            const auto own = guess.extents.find({field.name, shape.size()});
            if (!dimension.extent) assumed_.emplace(field.name, shape.size());
            shape.push_back(dimension.extent.value_or(own == guess.extents.end() ? guess.extent : own->second));
          }
          return random_array(field, shape, range == guess.ranges.end() ? usual_range_in_routine(field) : range->second,
                              request_.seed);
        });
  }

  Attempt attempt(const Guess& guess) {
    Attempt made{guess};
    try {
      made.probe = interp::run_probe(program_, call_for(guess));
    } catch (const InputError& error) {
      made.probe.stop = error.diagnostic();
    }
    for (const auto& [name, array] : made.probe.outputs) {
      for (std::int64_t n = 0; is_float(array.type) && n < array.size(); ++n)
        made.not_finite += std::isfinite(interp::element_of(array, n).real) ? 0 : 1;
    }
    made.is_idle = !made.probe.stop && std::ranges::none_of(made.probe.stored, [&](const ir::Stmt* stmt) {
      const auto* assign = std::get_if<ir::Assign>(&stmt->node);
      return assign && ir::is_parameter(program_.fields[assign->target.field].role);
    });
    ++probes_, work_ += made.probe.work + 30 * std::ssize(program_.fields);
    return made;
  }

  /// The parameters that have a say in those lines, nearest first.
  [[nodiscard]] std::vector<ir::FieldId> suspects(const Diagnostic& stop) const {
    std::vector<SourcePos> places{stop.pos};
    for (const Note& note : stop.notes) places.push_back(note.pos);
    std::vector<ir::FieldId> fields;
    ir::for_each_stmt(program_, [&](const ir::Stmt& stmt) {
      const auto is_here = [&](const SourcePos& pos) {
        return pos.source == stmt.pos.source && pos.line == stmt.pos.line;
      };
      bool is_named = std::ranges::any_of(places, is_here);
      ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) {
        ir::for_each_expr(operand, [&](const ir::Expr& part) {
          is_named |= part.pos.source == stop.pos.source && part.pos.line == stop.pos.line;
        });
      });
      if (!is_named) return;
      ir::for_each_operand(stmt, [&](const ir::ExprRef& operand) { add_parameters_in(operand, program_, fields); });
      if (const auto* assign = std::get_if<ir::Assign>(&stmt.node)) fields.push_back(assign->target.field);
      const auto* action = std::get_if<ir::Action>(&stmt.node);
      if (const auto* section = action ? std::get_if<ir::Section>(&action->node) : nullptr)
        fields.push_back(program_.views[section->parent].field);
    });
    return flow_.closure(std::move(fields));
  }

  void add_values(const Guess& from, const ir::Field& field, std::vector<Guess>& guesses) const {
    using Kind = ValueRange::Kind;
    const auto present = from.ranges.find(field.name);
    const double now = present == from.ranges.end() ? kUsualSize - 1 : present->second.lo;
    std::vector<ValueRange> menu{
        {200, 300}, {1e-4, 1e-3}, {1e4, 1e5, Kind::Rising}, {1e4, 1e5, Kind::Falling}, {0.5, 1.5}, {0.1, 0.4}, {0, 0}};
    if (field.type == Type::Bool) menu = {{0, 0}, {1, 1}};
    if (is_integer(field.type))
      menu = {{now + 1, now + 1}, {now - 1, now - 1}, {1, 1}, {2, 2}, {0, 0}, {3, 3}, {-1, -1}};
    for (const ValueRange& range : menu) {
      const bool is_new = present == from.ranges.end() || present->second != range;
      if (is_new && range.lo >= -1 && !field.starts_undefined && is_free(field))
        guesses.emplace_back(from).ranges[field.name] = range;
    }
  }

  void add_extents(const Guess& from, const ir::Field& field, std::vector<Guess>& guesses) const {
    for (std::size_t n = 0; n < field.data_dims.size(); ++n) {
      const std::pair key{field.name, n};
      const std::int64_t now = from.extents.contains(key) ? from.extents.at(key) : from.extent;
      for (const std::int64_t extent : {now + 1, now - 1, 4 * now}) {
        if (assumed_.contains(key) && extent > 0 && extent <= 100 * from.extent)
          guesses.emplace_back(from).extents[key] = extent;
      }
    }
  }

  [[nodiscard]] std::vector<Guess> neighbours(const Attempt& from) const {
    std::vector<Guess> guesses;
    const std::optional<Diagnostic>& stop = from.probe.stop;
    std::vector<ir::FieldId> fields = stop ? suspects(*stop) : std::vector<ir::FieldId>();
    if (!stop && from.not_finite > 0 && !from.probe.overflows.empty())
      fields = flow_.behind(*from.probe.overflows.front());
    const bool is_about_sizes = stop && (stop->rule == "index-out-of-range" || stop->rule == "shapes-differ");
    if (is_about_sizes && from.guess.extent == first_guess().extent) ++guesses.emplace_back(from.guess).extent;
    fields.resize(std::min(fields.size(), kMostSuspects));
    for (const ir::FieldId id : fields) {
      if (is_about_sizes) add_extents(from.guess, program_.fields[id], guesses);
      if (!is_about_sizes || !is_float(program_.fields[id].type) || stop->rule == "index-out-of-range")
        add_values(from.guess, program_.fields[id], guesses);
    }
    // A switch may take the run round what stops it, or into more of the routine.
    for (const ir::Field& field : program_.fields) {
      if (from.is_idle && is_integer(field.type)) add_values(from.guess, field, guesses);
      const bool is_switch = ir::is_parameter(field.role) && field.data_dims.empty() &&
                             (field.type == Type::Bool || (stop && is_integer(field.type)));
      if (is_switch && (!stop || fields.empty() || !is_about_sizes || field.type == Type::Bool))
        add_values(from.guess, field, guesses);
    }
    for (const ir::Field& field : program_.fields) {
      if (from.is_idle && is_float(field.type)) add_values(from.guess, field, guesses);
    }
    return guesses;
  }

  ir::Program& program_;
  const CallRequest& request_;
  const Flow flow_;
  std::set<std::pair<std::string, std::size_t>> assumed_;
  std::int64_t probes_ = 0, work_ = 0;
};

}  // namespace

RandomCall random_routine_call(ir::Program& program, const CallRequest& request) {
  return RoutineSearch(program, request).run();
}

}  // namespace plumbline::verify
