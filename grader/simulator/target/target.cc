#include "simulator/target/target.h"

#include <algorithm>

namespace warpschool::target {

const Target* find(std::string_view name) {
  const auto* found = std::ranges::find(kTargets, name, &Target::name);
  return found == kTargets.end() ? nullptr : *found;
}

std::string names() {
  std::string all;
  for (const Target* each : kTargets) all.append(all.empty() ? "" : " and ").append(each->name);
  return all;
}

}  // namespace warpschool::target
