#pragma once

#include <set>

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// The shape of an error, with the evidence for it.
struct Cause {
  results::Phrase name;      // "terms are missing". The nudge is in its row.
  results::Phrase evidence;  // A note.
  int line = 0;              // Where it shows, if not at the store.
  // The element's inputs and the formula of this value bear on it.
  bool shows_inputs = true;
  provenance::ValueId formula = 0;
  bool is_luck = false;  // The data decide whether a case fails, and not its size.
};

// Each adds the causes that the evidence supports, the most telling first.
void add_missing_other(const Trail& trail, std::vector<Cause>& causes);
void add_range_causes(const Trail& trail, std::vector<Cause>& causes);
void add_place_causes(const Trail& trail, std::vector<Cause>& causes);
void add_term_causes(const Trail& trail, std::vector<Cause>& causes);
void add_step_causes(const Trail& trail, std::vector<Cause>& causes);
void add_factor_causes(const Trail& trail, std::vector<Cause>& causes);
void add_arithmetic_causes(const Trail& trail, std::vector<Cause>& causes);

// The element of the output whose right value the trail's element holds, if there is one.
std::optional<size_t> rightful_place(const Trail& trail);

// "on line 19, exp(89.3) gives inf"
results::Phrase step_at(const Scene& scene, provenance::ValueId id);
// "line 19, called from line 45"
results::Phrase line_name(provenance::Line line);
results::Phrase lines_name(const std::set<int>& lines);
results::Phrase thread_name(const provenance::Thread& thread);

}  // namespace warpschool::grading
