#include "data/stored_names.h"

#include <algorithm>

#include "data/netcdf.h"

namespace plumbline::data {

std::string find_stored(const Parameter& parameter, const DataLayout& layout, const std::vector<std::string>& names,
                        const std::string& ending) {
  const std::string& own = stored_name(parameter, layout);
  if (std::ranges::count(names, own + ending) > 0) return own + ending;
  const std::size_t colons = own.find("::");
  std::vector<std::string> spellings{own + ending};
  if (colons != std::string::npos) {
    spellings.push_back(own.substr(colons + 2) + ending + "@" + own.substr(0, colons));
    spellings.push_back(own.substr(colons + 2) + ending);
  }
  std::ranges::replace(spellings.emplace_back(own + ending), '%', '_');
  for (const std::string& spelling : spellings) {
    const auto is_it = [&](const std::string& name) { return lower_case(name) == lower_case(spelling); };
    if (std::ranges::count_if(names, is_it) == 1) return *std::ranges::find_if(names, is_it);
  }
  return "";
}

std::string ending_of_results(const Parameters& parameters, const DataLayout& layout,
                              const std::vector<std::string>& names) {
  std::set<std::string> taken;
  for (const Parameter& parameter : parameters) taken.insert(find_stored(parameter, layout, names));
  for (const char* ending : {"_post2", "_post1", "_post0", "_post"}) {
    for (const Parameter& parameter : parameters) {
      const std::string found = find_stored(parameter, layout, names, ending);
      if (!found.empty() && !taken.contains(found)) return ending;
    }
  }
  return "";
}

}  // namespace plumbline::data
