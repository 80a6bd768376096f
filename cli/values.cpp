#include "cli/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "ir/overloaded.h"

namespace plumbline::cli {
namespace {

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<Seconds> read_duration(std::string_view text) {
  constexpr double kLongest = 1e9;  // Clocks count nanoseconds in 64 bits.
  const double unit = text.ends_with('h') ? 3600 : text.ends_with('m') ? 60 : 1;
  if (unit > 1 || text.ends_with('s')) text.remove_suffix(1);
  const double seconds = read_number<double>(text).value_or(0) * unit;
  return seconds > 0 && seconds <= kLongest ? std::optional(Seconds(seconds)) : std::nullopt;
}

ir::InputError bad_value(std::string_view option, std::string_view wanted, std::string_view text) {
  return usage_error(fmt::format("`{}` takes {}, not `{}`", option.substr(0, option.find(',')), wanted, text));
}

}  // namespace

ir::InputError usage_error(std::string message, std::string help) {
  return ir::InputError({{}, std::move(message), std::move(help), "usage"});
}

void store(const Option& option, const std::string& text) {
  const auto require = [&](bool holds, std::string_view wanted) {
    if (!holds) throw bad_value(option.names, wanted, text);
  };
  // An unset shell variable must not pass for an option that was left out.
  if (text.empty()) throw usage_error(fmt::format("`{}` is empty", option.names.substr(0, option.names.find(','))));
  const std::vector<std::string>& choices = option.choices;
  require(choices.empty() || std::count(choices.begin(), choices.end(), text) > 0,
          fmt::format("one of {}", fmt::join(choices, ", ")));
  std::visit(Overloaded{
                 [&](bool* flag) { *flag = text != "false"; },
                 [&](std::string* single) { *single = text; },
                 [&](std::vector<std::string>* list) { list->push_back(text); },
                 [&](Seconds* duration) {
                   require(read_duration(text).has_value(), "a time such as 90s, 5m or 2h");
                   *duration = *read_duration(text);
                 },
                 [&]<class Number>(Number* target) {
                   const std::optional<Number> number = read_number<Number>(text);
                   require(number && !text.starts_with('-') && std::isfinite(*number),
                           std::is_integral_v<Number> ? "a whole number, 0 or more" : "a number, 0 or more");
                   *target = *number;
                 },
             },
             option.target);
}

std::string spell_default(const Option& option) {
  return std::visit(Overloaded{
                        [](bool*) { return std::string(); },
                        [](std::string* single) { return *single; },
                        [](std::vector<std::string>* list) { return fmt::format("{}", fmt::join(*list, " ")); },
                        [](Seconds* time) { return time->count() > 0 ? fmt::format("{}s", time->count()) : ""; },
                        [](auto* number) { return *number > 0 ? fmt::format("{}", *number) : ""; },
                    },
                    option.target);
}

std::vector<std::int64_t> read_integers(std::string_view option, std::string_view text) {
  std::vector<std::int64_t> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    std::string_view part = text.substr(start, end - start);
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    const std::optional<std::int64_t> number = read_number<std::int64_t>(part);
    if (!number) throw bad_value(option, "whole numbers between commas", text);
    numbers.push_back(*number);
    start = end + 1;
  }
  return numbers;
}

}  // namespace plumbline::cli
