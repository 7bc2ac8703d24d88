#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/phrase.h"

namespace warpschool::results {

struct Dim3 {
  uint32_t x = 0, y = 0, z = 0;

  uint64_t volume() const { return uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

enum class FindingKind : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kUninitializedRead,
  kRace,
  kBarrierDivergence,
  kInvalidLaunch,
  kInvalidPointer,
  kApiError,
  kAssert,
  kTimeout,
  kCrash,
  kUnsupported,
  kCompileError,
  kBlank,
  kEditOutsideBlank,
  kWrongResult,
  kOverBudget,
  kBanned,
};

enum class Severity : uint8_t { kError, kWarning };

// One thing that is wrong, at one source line. report/wording.h makes its text.
struct Finding {
  FindingKind kind = FindingKind::kCrash;
  Severity severity = Severity::kError;
  Phrase message;
  std::string file;  // The user's own file, as they would name it.
  int line = 0;      // 0 when no line applies.
  int column = 0;
  uint64_t count = 1;          // How often it happened, in threads for a device finding.
  std::optional<Dim3> block;   // Of the first occurrence.
  std::optional<Dim3> thread;  // Of the first occurrence.
  int other_line = 0;          // The other side of a race.
  std::string kernel;
  std::string buffer;
  std::optional<int64_t> index;  // Into `buffer`, in its elements.
  std::vector<Phrase> notes;     // Evidence and pictures.
  Phrase nudge;  // A question or advice that leads to the cause, in place of the message's own.

  bool is_error() const { return severity == Severity::kError; }
  bool operator==(const Finding&) const = default;
};

// The names that JSON and lesson files use: "out-of-bounds".
std::string_view name_of(FindingKind kind);
std::optional<FindingKind> finding_kind_named(std::string_view name);

bool has_error(const std::vector<Finding>& findings);
bool has_error(const std::vector<Finding>& findings, FindingKind kind);

Phrase phrase_of(Dim3 index);

}  // namespace warpschool::results
