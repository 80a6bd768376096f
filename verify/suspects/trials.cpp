#include "verify/suspects/trials.h"

#include "interp/witness.h"
#include "ir/walk.h"
#include "verify/judge/numbers.h"

namespace plumbline::verify::suspects {
namespace {

constexpr std::size_t kWrongWindows = 3, kRightWindows = 2;
constexpr int kWitnessesHeard = 6;
/// A point is wrong beyond this many times the witnesses' spread, and the rounding of its largest term.
constexpr double kSpreads = 16;
/// A search may cost this many whole runs, or that many stores, which take some seconds.
constexpr std::int64_t kWholeRuns = 60, kLeastBudget = 60'000'000;

double real_at(const Array& array, std::int64_t index) { return static_cast<double>(widened(number_at(array, index))); }

double real_of(interp::Scalar value, Type type) { return static_cast<double>(widened(number_of(value, type))); }

std::int64_t overhead_of(const ir::Program& program) {
  constexpr std::int64_t kStoresForANode = 3;
  std::int64_t nodes = 0;
  ir::for_each_expr(program, [&](const ir::Expr&) { ++nodes; });
  return kStoresForANode * nodes;
}

/// `count` of `all`, from the first to the last.
std::vector<std::int64_t> spread_over(const std::vector<std::int64_t>& all, std::size_t count) {
  if (all.size() <= count) return all;
  std::vector<std::int64_t> some;
  for (std::size_t n = 0; n < count; ++n) some.push_back(all[n * (all.size() - 1) / (count - 1)]);
  return some;
}

}  // namespace

double apart(double a, double b) { return distance_between(a, b); }

bool Window::Point::is_wrong() const { return apart(actual, ieee) > tolerance; }

bool Window::Point::is_met_by(double value) const {
  constexpr double kShareLeft = 1e-3;
  const double size = std::isfinite(ieee) ? apart(actual, ieee) : std::abs(actual);
  return apart(value, actual) <= std::max(tolerance, std::isfinite(size) ? kShareLeft * size : 0);
}

Fit& Fit::operator+=(const Fit& other) {
  wrong += other.wrong, explained += other.explained, moved += other.moved, broken += other.broken;
  beyond_rounding += other.beyond_rounding, other_bits += other.other_bits, gain += other.gain;
  return *this;
}

Fit fit_of(const Values& values, const Window& window) {
  Fit fit{window.wrong};
  for (std::size_t n = 0; n < values.size(); ++n) {
    const Window::Point& point = window.points[n];
    const double left = apart(values[n], point.actual);
    fit.other_bits += left > 0, fit.beyond_rounding += left > point.tolerance;
    if (!point.is_wrong()) {
      fit.broken += apart(values[n], point.ieee) > 2 * point.tolerance;
      continue;
    }
    fit.explained += point.is_met_by(values[n]), fit.moved += apart(values[n], point.ieee) > point.tolerance / 2;
    if (const double before = apart(point.ieee, point.actual); left < before) fit.gain += 1 - left / before;
  }
  return fit;
}

Trials::Trials(const ir::Program& program, Judge& judge, const data::DataFile& actual, const Judgement& judgement,
               const Criteria& criteria)
    : program_(program),
      judge_(judge),
      actual_(actual),
      judgement_(judgement),
      criteria_(criteria),
      bounds_(judge.bounds_for(criteria)),
      columns_(program, judge.call(), judge.ieee(), judge.coverage().stores, judge.limits()),
      overhead_(overhead_of(program)) {
  choose_windows();
}

bool Trials::is_judged(ir::Element element) const {
  const std::string& name = program_.fields[element.field].name;
  const auto mask = actual_.masks.find(name);
  const auto bounds = bounds_.find(name);
  const bool is_undefined = program_.fields[element.field].starts_undefined && bounds != bounds_.end() &&
                            (bounds->second.flags[element.index] & interp::FieldBounds::kWritten) == 0;
  const auto left_out = criteria_.left_out.find(name);
  if (left_out != criteria_.left_out.end() && left_out->second[element.index]) return false;
  return criteria_.standard.judges(name) && !is_undefined &&
         (mask == actual_.masks.end() || !mask->second[element.index]);
}

/// Calls `visit(element, value, actual)`.
template <class Visit>
void Trials::for_each_different(const Arrays& results, const Visit& visit) const {
  for (ir::FieldId id = 0; id < judge_.call().arguments.size(); ++id) {
    const ir::Field& field = program_.fields[id];
    if (!judge_.ieee().contains(field.name) || !criteria_.standard.judges(field.name)) continue;
    const Array &given = judge_.call().arguments[id].array, &actual = actual_.values.arrays.at(field.name);
    const Array& own = results.contains(field.name) ? results.at(field.name) : given;
    for (std::int64_t index = 0, size = own.size(); index < size; ++index) {
      const Number value = number_at(own, index);
      if (distance_between(value, number_at(actual, index)) == 0 || !is_judged({id, index})) continue;
      const bool is_in_sample = judge_.sample().empty() || judge_.sample()[columns_.number_of({id, index}).value_or(0)];
      if (is_in_sample) visit(ir::Element{id, index}, real_at(own, index), real_at(actual, index));
    }
  }
}

/// By the points that the judge has not passed or, if there are none, by those that differ at all.
void Trials::choose_windows() {
  std::map<std::int64_t, std::int64_t> counts;
  const auto count = [&](ir::Element element, auto...) {
    if (const std::optional<std::int64_t> number = columns_.number_of(element)) ++counts[*number];
  };
  for (const FieldReport& field : judgement_.fields) {
    if (field.verdict != judgement_.fields.front().verdict) continue;
    for (std::int64_t index = 0; index < std::ssize(field.elements); ++index) {
      if (field.elements[index]) count({field.worst.element.field, index});
    }
  }
  if (judgement_.fields.empty()) for_each_different(judge_.ieee(), count);
  if (counts.empty()) return;
  std::vector<std::int64_t> flagged, others;
  for (std::int64_t number = 0; number < columns_.count(); ++number) {
    if (judge_.sample().empty() || judge_.sample()[number])
      (counts.contains(number) ? flagged : others).push_back(number);
  }
  std::ranges::stable_sort(flagged, std::greater(), [&](std::int64_t number) { return counts[number]; });
  for (const std::int64_t number : spread_over(flagged, kWrongWindows)) add_window(number);
  for (const std::int64_t number : spread_over(others, kRightWindows)) add_window(number);
  std::ranges::stable_partition(windows, [](const Window& window) { return window.wrong > 0; });
}

void Trials::add_window(std::int64_t number) {
  const Column whole = columns_.column(number);
  ir::Program program = program_;
  whole.fit(program);
  const std::optional<interp::LiberalRun> written = interp::run_liberal(
      program, whole.call_within(judge_.call()), {}, whole.flags, whole.elements, INT64_MAX, judge_.limits());
  if (!written) return;
  Window window{number, {whole.cut, whole.flags}, {}, 0, written->stores};
  for (std::size_t n = 0; n < whole.elements.size(); ++n) {
    const ir::Field& field = program.fields[whole.elements[n].field];
    if (!is_judged({whole.elements[n].field, whole.indices[n]})) continue;
    window.column.elements.push_back(whole.elements[n]), window.column.indices.push_back(whole.indices[n]);
    window.points.push_back({real_at(judge_.ieee().at(field.name), whole.indices[n]),
                             real_at(actual_.values.arrays.at(field.name), whole.indices[n])});
  }
  measure_rounding(program, window);
  window.wrong = std::ranges::count_if(window.points, &Window::Point::is_wrong);
  windows.push_back(std::move(window));
}

void Trials::measure_rounding(const ir::Program& program, Window& window) {
  const Column& column = window.column;
  interp::ErrorModel model = criteria_.model;
  if (model.policy == interp::Policy::Fast) model.policy = interp::Policy::Port;
  for (int number = 1; number <= kWitnessesHeard; ++number) {
    const std::vector<std::optional<interp::Testimony>> heard =
        interp::run_witness(program, column.call_within(judge_.call()), model, number, column.elements, column.flags,
                            {judge_.limits().loop_steps});
    charge(2 * window.stores + overhead_);
    for (std::size_t n = 0; n < heard.size(); ++n) {
      if (!heard[n]) continue;
      Window::Point& point = window.points[n];
      const Type type = program.fields[column.elements[n].field].type;
      const double rounding = std::ldexp(heard[n]->term, heard[n]->float32 ? -24 : -53);
      const double spread = std::max(apart(real_of(heard[n]->value, type), point.ieee), rounding);
      if (std::isfinite(spread)) point.tolerance = std::max(point.tolerance, kSpreads * spread);
    }
  }
  // What the judge has proved to be wrong is so, however near.
  for (const FieldReport& field : judgement_.fields) {
    for (std::size_t n = 0; field.verdict == Verdict::Wrong && n < window.points.size(); ++n) {
      Window::Point& point = window.points[n];
      if (column.elements[n].field == field.worst.element.field && field.elements[column.indices[n]])
        point.tolerance = std::min(point.tolerance, apart(point.actual, point.ieee) / 2);
    }
  }
}

std::int64_t Trials::wrong_points() const {
  std::int64_t wrong = 0;
  for (const Window& window : windows) wrong += window.wrong;
  return wrong;
}

bool Trials::is_close(const Fit& fit) const {
  constexpr std::int64_t kPointsForAMiss = 50;
  return fit.misses() * kPointsForAMiss <= wrong_points();
}

std::optional<Values> Trials::run(ir::Program program, const Window& window, const interp::Liberties& liberties) {
  // A slip may make a loop run longer, and a wrong hypothesis may make it endless.
  const std::int64_t most_stores = 10 * window.stores + 1000;
  const Column& column = window.column;
  const ir::Call& call = column.call_within(judge_.call());
  column.fit(program);
  const std::optional<interp::LiberalRun> run =
      interp::run_liberal(program, call, liberties, column.flags, column.elements, most_stores, judge_.limits());
  charge(overhead_ + (run ? run->stores : window.stores));
  if (!run) return std::nullopt;
  Values values;
  for (std::size_t n = 0; n < column.elements.size(); ++n) {
    const Array& given = call.arguments[column.elements[n].field].array;
    values.push_back(run->values[n] ? real_of(*run->values[n], given.type) : real_at(given, column.elements[n].index));
  }
  return values;
}

std::optional<Arrays> Trials::run_whole(const ir::Program& program, const interp::Liberties& liberties,
                                        interp::LiberalRun& details) {
  charge(judge_.coverage().stores + overhead_);
  Arrays results = judge_.ieee();
  std::vector<ir::Element> elements;
  for (ir::FieldId id = 0; id < judge_.call().arguments.size(); ++id) {
    const auto output = results.find(program.fields[id].name);
    for (std::int64_t index = 0; output != results.end() && index < output->second.size(); ++index)
      elements.push_back({id, index});
  }
  std::optional<interp::LiberalRun> run =
      interp::run_liberal(program, judge_.call(), liberties, judge_.sample(), elements, INT64_MAX, judge_.limits());
  if (!run) return std::nullopt;
  for (std::size_t n = 0; n < elements.size(); ++n) {
    const auto [id, index] = elements[n];
    interp::set_element(results.at(program.fields[id].name), index,
                        run->values[n].value_or(interp::element_of(judge_.call().arguments[id].array, index)));
  }
  details = std::move(*run);
  return results;
}

std::optional<Arrays> Trials::run_whole(const ir::Program& program) try {
  charge(judge_.coverage().stores + overhead_);
  interp::Limits limits = judge_.limits();
  limits.progress = nullptr;
  return interp::run_ieee(program, judge_.call(), limits, judge_.sample());
} catch (const NoMeaning&) {
  return std::nullopt;
}

std::int64_t Trials::count_different(const Arrays& results) const {
  std::int64_t count = 0;
  for_each_different(results, [&](auto...) { ++count; });
  return count;
}

bool Trials::add_window_against(const Arrays& results) {
  std::map<ir::FieldId, double> sizes;
  for (const Window& window : windows) {
    for (std::size_t n = 0; n < window.points.size(); ++n) {
      double& size = sizes[window.column.elements[n].field];
      if (std::isfinite(window.points[n].ieee)) size = std::max(size, std::abs(window.points[n].ieee));
    }
  }
  std::pair<double, std::int64_t> furthest{0, -1};
  for_each_different(results, [&](ir::Element element, double value, double actual) {
    const double size = std::fmax(sizes[element.field], std::fmin(std::abs(value), std::abs(actual)));
    if (const std::optional<std::int64_t> number = columns_.number_of(element))
      furthest = std::max(furthest, {std::fmin(apart(value, actual) / size, interp::kInfinity), *number});
  });
  const std::size_t before = windows.size();
  if (furthest.second >= 0 && std::ranges::count(windows, furthest.second, &Window::number) == 0)
    add_window(furthest.second);
  return windows.size() > before;
}

double Trials::cost() const {
  return static_cast<double>(spent_) / static_cast<double>(judge_.coverage().stores + overhead_);
}

double Trials::share_spent() const {
  return static_cast<double>(spent_) /
         static_cast<double>(std::max(kWholeRuns * judge_.coverage().stores, kLeastBudget));
}

void Trials::show_progress(std::string_view pass) const {
  if (judge_.limits().progress) judge_.limits().progress(pass, std::min(share_spent(), 1.0));
}

}  // namespace plumbline::verify::suspects
