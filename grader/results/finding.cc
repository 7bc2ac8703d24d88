#include "results/finding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/say.h"

namespace warpschool::results {
namespace {

constexpr auto kKindNames = std::to_array<std::string_view>(
    {"out-of-bounds", "misaligned", "uninitialized-read", "race", "barrier-divergence",
     "invalid-launch", "invalid-pointer", "api-error", "assert", "timeout", "crash", "unsupported",
     "compile-error", "blank", "edit-outside-blank", "wrong-result", "over-budget", "banned"});
static_assert(kKindNames.size() == static_cast<size_t>(FindingKind::kBanned) + 1);

}  // namespace

std::string_view name_of(FindingKind kind) { return kKindNames.at(static_cast<size_t>(kind)); }

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto* const found = std::ranges::find(kKindNames, name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kKindNames.begin());
}

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings, &Finding::is_error);
}

bool has_error(const std::vector<Finding>& findings, FindingKind kind) {
  return std::ranges::any_of(
      findings, [&](const Finding& finding) { return finding.is_error() && finding.kind == kind; });
}

Phrase phrase_of(Dim3 index) { return say<"dim3(x, y, z)">(index.x, index.y, index.z); }

}  // namespace warpschool::results
