#include "results/params.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "results/say.h"

namespace warpschool::results {

std::optional<double> find_param(const Params& params, std::string_view name) {
  const auto found = std::ranges::find(params, name, &Param::name);
  return found == params.end() ? std::nullopt : std::optional(found->value);
}

Params merged(Params base, const Params& changes) {
  for (const Param& change : changes) {
    const auto found = std::ranges::find(base, change.name, &Param::name);
    if (found == base.end()) {
      base.push_back(change);
    } else {
      found->value = change.value;
    }
  }
  return base;
}

std::string to_string(const Params& params) {
  std::string text;
  for (const auto& [name, value] : params) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, format_number(value));
  }
  return text;
}

Phrase phrase_of(const Param& param) { return say<"param(name, value)">(param.name, param.value); }

std::string format_number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
}

}  // namespace warpschool::results
