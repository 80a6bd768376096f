// Looks for an order of axes in which a wrong result may be right.
#pragma once

#include "data/data_file.h"
#include "verify/inputs.h"
#include "verify/judge/judge.h"

namespace plumbline::verify {

/// The files behind a result that was judged wrong.
struct Misread {
  const data::DataFile& actual;
  const data::DataLayout& layout;
  std::optional<CallRequest> request;  ///< Set if the inputs came from a file whose axes have no names.
};

/// The other layouts under which the column of `wrong`'s worst point comes near the `ieee` result. Each costs a run
/// on a few columns, and is only a lead: it has still to be judged.
[[nodiscard]] std::vector<data::DataLayout> likelier_layouts(const Judge& judge, const FieldReport& wrong,
                                                             const Misread& files);

}  // namespace plumbline::verify
