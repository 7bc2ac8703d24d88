#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/language.h"

namespace warpschool::course {

inline constexpr std::string_view kUnfilled = "______";

enum class SpanKind : uint8_t { kGiven, kBlank, kRepair, kGuard };

// "blank", "repair" or "guard"; "end" begins given code.
std::optional<SpanKind> span_kind_named(std::string_view name);

struct Span {
  SpanKind kind = SpanKind::kGiven;
  std::string name;
  std::string text;  // In Python, without the indentation of the line on which it begins.

  bool editable() const { return kind == SpanKind::kBlank || kind == SpanKind::kRepair; }
  bool operator==(const Span&) const = default;
};

// The text of blanks and repairs, by their names.
using Fillings = std::map<std::string, std::string>;

// A kernel with spans marked in comments: /*[blank offset]*/ ... /*[end]*/, and likewise
// `repair NAME` and `guard NAME`. A .py file has the marks of python/marks.h, and a .py.in file is
// Python with these.
struct MarkedSource {
  std::vector<Span> spans;
  results::Language language = results::Language::kCuda;

  // Throws a FileError for a mark that is unknown, nested, doubled or not closed.
  static MarkedSource parse(const std::string& text, const std::string& file);

  // With the named spans replaced.
  MarkedSource filled(const Fillings& fillings) const;
  bool has_span(const std::string& name) const;

  bool is_python() const { return language == results::Language::kTriton; }

  std::string with_marks() const;
  // Has the same lines as `with_marks`.
  std::string plain() const;
  // Each span's part of `plain`.
  std::vector<std::string> placed_texts() const;
};

}  // namespace warpschool::course
