
#include "cli/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/diagnostic.h"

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

InputError bad_value(std::string_view option, std::string_view wanted, std::string_view text) {
  return usage_error(fmt::format("`{}` takes {}, not `{}`", option, wanted, text));
}

/// `text` in a form that CLI11 cannot misread: it would take `010` for octal, and round a decimal fraction twice.
template <class Value>
std::string checked(std::string_view option, std::string_view text) {
  if constexpr (std::is_same_v<Value, Seconds>) {
    const std::optional<Seconds> duration = read_duration(text);
    if (!duration) throw bad_value(option, "a time such as 90s, 5m or 2h", text);
    return fmt::format("{:a}", duration->count());
  } else if constexpr (std::is_arithmetic_v<Value>) {
    const std::optional<Value> number = read_number<Value>(text);
    if (!number || text.starts_with('-') || !std::isfinite(*number)) {
      throw bad_value(option, std::is_integral_v<Value> ? "a whole number, 0 or more" : "a number, 0 or more", text);
    }
    return fmt::format(fmt::runtime(std::is_integral_v<Value> ? "{}" : "{:a}"), *number);
  } else {
    return std::string(text);
  }
}

/// A target's type, without any `std::optional` around it.
template <class Target>
using ValueOf = typename decltype(std::optional(std::declval<Target>()))::value_type;

}  // namespace

template <class Target>
CLI::Option* add(CLI::App& app, const std::string& names, Target& target, const std::string& value_name,
                 std::string help) {
  using Value = ValueOf<Target>;
  if constexpr (std::is_arithmetic_v<Target>) {
    if (target > 0) help += fmt::format(" [default: {}]", target);
  } else if constexpr (std::is_same_v<Target, Seconds>) {
    help += fmt::format(" [default: {}s]", target.count());
  }
  CLI::Option* option = nullptr;
  if constexpr (std::is_same_v<Value, Seconds>) {
    option = app.add_option_function<double>(
        names, [&target](double seconds) { target = Seconds(seconds); }, help);
  } else {
    option = app.add_option(names, target, help);
  }
  if (option->nonpositional()) option->allow_extra_args(false)->option_text(value_name);
  return option->type_name(value_name)->transform([name = names.substr(0, names.find(','))](const std::string& text) {
    // An unset shell variable must not pass for an option that was left out.
    if (text.empty()) throw usage_error(fmt::format("`{}` is empty", name));
    return checked<Value>(name, text);
  });
}

using Text = const std::string&;
template CLI::Option* add(CLI::App&, Text, std::string&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, std::vector<std::string>&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, std::int64_t&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, std::uint64_t&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, double&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, Seconds&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, std::optional<std::int64_t>&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, std::optional<double>&, Text, std::string);
template CLI::Option* add(CLI::App&, Text, std::optional<Seconds>&, Text, std::string);

CLI::Validator up_to(std::int64_t most) { return CLI::Range(std::int64_t{1}, most).description(""); }

std::int64_t read_index(std::string_view option, std::string_view text) {
  return std::stoll(checked<std::int64_t>(option, text));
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
