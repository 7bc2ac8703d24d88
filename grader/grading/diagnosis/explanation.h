#pragma once

#include "grading/diagnosis/causes.h"

namespace warpschool::grading {

// Two cases fail in the same way if their first wrong elements agree in all of this.
struct Manner {
  ElementState state = ElementState::kWrong;
  bool is_padding = false;
  bool is_finite = true;
  bool starts_a_row = false;  // Of one that was never written.
  // These are known only if the store is in the record.
  int line = 0;
  bool has_sources = false;
  std::string cause;  // The id of its name.

  bool operator==(const Manner&) const = default;
};

// All that can be told of one wrong element.
struct Explanation {
  Manner manner;
  results::Phrase cause;
  std::vector<results::Phrase> notes;
  int other_line = 0;
  bool is_luck = false;
  std::optional<provenance::Thread> writer;
};

// Nothing if a manner is given and the element does not fail in it.
std::optional<Explanation> explain(const Trail& trail, const std::optional<Manner>& manner);

}  // namespace warpschool::grading
