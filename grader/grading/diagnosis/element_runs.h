#pragma once

#include "grading/diagnosis/trail.h"

namespace warpschool::grading {

// Elements of one buffer at equal distances.
struct ElementRun {
  Element first;
  size_t count = 1;
  size_t step = 1;
};

// In ascending order. A run in a matrix keeps to a row or a column, unless it is of whole rows.
std::vector<ElementRun> runs_of(const Scene& scene, std::vector<Element> elements);

// "x[3]", "a[0, 0..16]", "x[0], x[256], ..., x[1024]"
results::Phrase name_of(const Scene& scene, ElementRun run);
inline results::Phrase name_of(const Scene& scene, Element element) {
  return name_of(scene, ElementRun{element});
}

// The first few runs of each buffer, and how many elements that leaves out.
// Those `apart` come last, in runs of their own.
results::Phrase list_of(const Scene& scene, const std::vector<Element>& elements,
                        const std::vector<Element>& apart = {});

}  // namespace warpschool::grading
