#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/phrase.h"

namespace warpschool::results {

struct Param {
  std::string name;
  double value = 0;

  bool operator==(const Param&) const = default;
};

// The sizes and settings of one case, in the order that the lesson gives them.
using Params = std::vector<Param>;

std::optional<double> find_param(const Params& params, std::string_view name);

// `base`, with the values of `changes` replacing or added to its own.
Params merged(Params base, const Params& changes);

// "n = 257, value = 3.25"
std::string to_string(const Params& params);
Phrase phrase_of(const Param& param);

// A whole number in full, any other to six significant digits.
std::string format_number(double value);

}  // namespace warpschool::results
