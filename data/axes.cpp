#include "data/axes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace plumbline::data {
namespace {

/// Those of NDSL, FMS, WRF, CAM, COSMO and the CF conventions.
constexpr std::pair<const char*, std::string_view> kKnownNames[] = {
    {"I", " i x ni nx lon rlon longitude xaxis grid_x grid_xt west_east "},
    {"J", " j y nj ny lat rlat latitude yaxis grid_y grid_yt south_north "},
    {"K", " k z nk nz lev ilev nlev plev level height depth zaxis pfull phalf bottom_top "}};

bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) { return std::isdigit(c) != 0; });
}

class Matching {
 public:
  Matching(const Parameter& parameter, const std::vector<Dimension>& stored, const DataLayout& layout)
      : parameter_(parameter), stored_(stored), layout_(layout) {
    for (const char axis : parameter.axes) wanted_.emplace_back(1, axis);
    for (std::size_t n = 0; n < parameter.data_dims.size() + parameter.dimensions.size(); ++n)
      wanted_.push_back(std::to_string(n));
    for (std::size_t at = 0; at < stored.size(); ++at) {
      std::string role = role_of_dimension(stored[at].name, layout);
      if (parameter.is_fortran && !is_number(role)) role.clear();
      if (!parameter.dimensions.empty() && !is_number(role)) role = place_of_dimension(stored[at].name, role);
      const bool is_wanted = std::ranges::count(wanted_, role) > 0;
      if (is_wanted && !places_.emplace(role, at).second) refuse(fmt::format("two of them are {}", role));
      if (role.empty()) unnamed_.push_back(at);
      if (!role.empty() && !is_wanted && stored[at].length != 1) refuse_spare(at);
    }
  }

  [[nodiscard]] std::vector<std::size_t> run() {
    drop_spare();
    place_axes();
    place_last_dimension();
    parameter_.is_fortran ? place_subscripts() : place_data_dimensions();
    std::vector<std::size_t> order;
    for (const std::string& role : wanted_) order.push_back(places_.at(role));
    return order;
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    std::vector<std::string> spelled;
    for (const Dimension& dimension : stored_)
      spelled.push_back(fmt::format("{}={}", dimension.name, dimension.length));
    throw Unusable(fmt::format("has the dimensions ({}), and {}", fmt::join(spelled, ", "), reason));
  }

  [[noreturn]] void refuse_spare(std::size_t at) const {
    const std::string& name = stored_[at].name;
    refuse(fmt::format("the parameter has no axis for `{}`: pick one index with `{}N`", name,
                       name == "savepoint" || name == "rank" ? "--" + name + " " : "--select " + name + "="));
  }

  /// Among those of gt4py.next. A file may have `Cell`, `cell` or `Cell_19`, and any known name for `I`, `J` and `K`.
  [[nodiscard]] std::string place_of_dimension(const std::string& name, const std::string& role) const {
    const std::size_t suffix = name.rfind('_');
    const std::string stem = is_number(name.substr(suffix + 1)) ? name.substr(0, suffix) : name;
    for (const std::string& spelling : {name, stem, role}) {
      const auto found = std::ranges::find(parameter_.dimensions, lower_case(spelling),
                                           [](const std::string& each) { return lower_case(each); });
      if (found != parameter_.dimensions.end()) return std::to_string(found - parameter_.dimensions.begin());
    }
    return "";
  }

  /// One without a known name is the one that is left.
  void place_last_dimension() {
    for (std::size_t n = 0; n < parameter_.dimensions.size(); ++n) {
      if (places_.contains(std::to_string(n))) continue;
      if (unnamed_.size() > 1)
        refuse(fmt::format("none is known to be {}: give its place with `--dimension NAME={}`",
                           parameter_.dimensions[n], n));
      places_[std::to_string(n)] = unnamed_.front();
    }
  }

  /// Dimensions that count samples come first in a file.
  void drop_spare() {
    const auto counts_samples = [&](std::size_t at) {
      const std::string name = lower_case(stored_[at].name);
      return name == "savepoint" || name == "rank" || name == "time" || name == "tile" || name == "member";
    };
    while (!unnamed_.empty() && (places_.size() + unnamed_.size() > wanted_.size() || counts_samples(unnamed_[0]))) {
      auto spare = std::ranges::find_if(unnamed_, [&](std::size_t at) { return stored_[at].length == 1; });
      if (spare == unnamed_.end() || counts_samples(unnamed_[0])) spare = unnamed_.begin();
      if (stored_[*spare].length != 1) refuse_spare(*spare);
      unnamed_.erase(spare);
    }
    if (places_.size() + unnamed_.size() == wanted_.size()) return;
    refuse(fmt::format("the parameter has {} axes and data dimensions", wanted_.size()));
  }

  void place_axes() {
    const std::string stated = wanted_.size() == 1 ? parameter_.axes : stated_axes(parameter_, layout_);
    const std::size_t unnamed = unnamed_.size();
    for (const char axis : stated) {
      if (places_.try_emplace({axis}, unnamed_.empty() ? 0 : unnamed_[0]).second) unnamed_.erase(unnamed_.begin());
    }
    if (unnamed > unnamed_.size() &&
        !std::ranges::is_sorted(stated, {}, [&](char axis) { return places_.at({axis}); })) {
      refuse(fmt::format("their names contradict `--axes {}`", stated));
    }
    for (const char axis : parameter_.axes) {
      if (places_.contains({axis})) continue;
      refuse(fmt::format(
          "none is known to be {0}: name it with `--dimension NAME={0}`, or give their order with `--axes {1}`", axis,
          parameter_.axes));
    }
  }

  void place_subscripts() {
    for (const std::string& role : wanted_) {
      if (!places_.contains(role)) places_[role] = unnamed_.back(), unnamed_.pop_back();
    }
  }

  /// By length, since Fortran stores them in reverse.
  void place_data_dimensions() {
    const std::string stated = stated_axes(parameter_, layout_);
    const bool is_stated = !stated.empty() && !unnamed_.empty() && unnamed_[0] > places_.at({stated.back()});
    for (std::size_t n = 0; n < parameter_.data_dims.size(); ++n) {
      if (places_.contains(std::to_string(n))) continue;
      const auto fits = [&](std::size_t at) { return stored_[at].length == parameter_.data_dims[n]; };
      const auto found = std::ranges::find_if(unnamed_, fits);
      if (found == unnamed_.end())
        refuse(fmt::format("none is a data dimension of length {}", parameter_.data_dims[n]));
      if (std::ranges::count_if(unnamed_, fits) > 1 && parameter_.data_dims[n] > 1 && !is_stated) {
        refuse(fmt::format("several could be data dimension {0}: name it with `--dimension NAME={0}`", n));
      }
      places_[std::to_string(n)] = *found;
      unnamed_.erase(found);
    }
  }

  const Parameter& parameter_;
  const std::vector<Dimension>& stored_;
  const DataLayout& layout_;
  std::vector<std::string> wanted_;
  std::map<std::string, std::size_t> places_;
  std::vector<std::size_t> unnamed_;
};

}  // namespace

std::string stated_axes(const Parameter& parameter, const DataLayout& layout) {
  const auto stated = layout.axes.find(layout.axes.contains(parameter.name) ? parameter.name : "");
  if (stated == layout.axes.end()) return "";
  const std::string own = parameter.axes;
  std::string axes = stated->second;
  std::erase_if(axes, [&](char axis) { return own.find(axis) == std::string::npos; });
  if (axes.size() == own.size()) return axes;
  throw Unusable(fmt::format("has the axes {}, and `--axes {}` leaves one out", own, stated->second));
}

std::vector<std::size_t> match_axes(const Parameter& parameter, const std::vector<Dimension>& stored,
                                    const DataLayout& layout) {
  return Matching(parameter, stored, layout).run();
}

std::string role_of_dimension(std::string name, const DataLayout& layout) {
  if (const auto given = layout.dimensions.find(name); given != layout.dimensions.end()) return given->second;
  name = lower_case(name);
  if (name.starts_with("data_")) {
    const std::string number = name.substr(5, name.find('_', 5) - 5);
    return is_number(number) ? number : "";
  }
  const std::string suffix = name.substr(name.rfind('_') + 1);
  if (suffix != name && (suffix == "interface" || suffix == "stag" || is_number(suffix))) name.resize(name.rfind('_'));
  for (const auto& [axis, names] : kKnownNames) {
    if (names.find(" " + name + " ") != std::string_view::npos) return axis;
  }
  return "";
}

}  // namespace plumbline::data
