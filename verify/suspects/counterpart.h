// A second source for the same computation, and which of its arrays is which of the first.
#pragma once

#include "verify/project/subject.h"

namespace plumbline::verify {

/// Parameters go by their names, in any letter case. Axes of length 1 do not count, and of two arrays of other lengths
/// only the block that both have.
class Counterpart {
 public:
  /// `pairs` gives the other's name for some of the own. Unless `loader` has inputs, it gets those of `own`, and from
  /// the file of those any that `own` lacks. Throws `InputError`.
  Counterpart(const Subject& own, Loader loader, const std::string& path,
              const std::map<std::string, std::string>& pairs);

  Subject subject;

  /// In lower case.
  [[nodiscard]] std::string own_name_of(const std::string& name) const;
  /// Those of `own` that `results` has too, with its values. Throws `InputError` if there is none.
  [[nodiscard]] Arrays results_as_own(const Arrays& results, const Arrays& own) const;
  [[nodiscard]] ir::Element element_for(const ir::Program& program, const ir::Call& call, ir::Element own) const;

 private:
  [[nodiscard]] Arrays inputs_from(const Subject& own) const;
  void take_origins(const Subject& own);

  std::map<std::string, std::string> own_names_;
};

}  // namespace plumbline::verify
