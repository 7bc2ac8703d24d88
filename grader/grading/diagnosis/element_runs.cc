#include "grading/diagnosis/element_runs.h"

#include <algorithm>

#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Phrase;
using results::say;

constexpr size_t kMostRunsOfABuffer = 3;

// The longest run with which the sorted elements begin.
ElementRun first_run(std::span<const Element> elements, size_t columns) {
  ElementRun run{elements.front()};
  if (elements.size() == 1 || elements[1].buffer != run.first.buffer) return run;
  run.step = elements[1].index - run.first.index;
  while (run.count < elements.size() &&
         elements[run.count] == Element{run.first.buffer, run.first.index + run.count * run.step}) {
    ++run.count;
  }
  if (columns != 0 && run.step == 1) {
    const size_t column = run.first.index % columns;
    run.count = column == 0 && run.count >= columns ? run.count / columns * columns
                                                    : std::min(run.count, columns - column);
  }
  const bool is_range = run.step == 1 || run.step == columns;
  return is_range || run.count > 3 ? run : ElementRun{run.first};
}

Phrase range(size_t first, size_t last) {
  return say<"range(first, last, is_long)">(first, last, last != first);
}

}  // namespace

std::vector<ElementRun> runs_of(const Scene& scene, std::vector<Element> elements) {
  std::ranges::sort(elements);
  elements.erase(std::unique(elements.begin(), elements.end()), elements.end());
  std::vector<ElementRun> runs;
  for (std::span<const Element> rest = elements; !rest.empty();
       rest = rest.subspan(runs.back().count))
    runs.push_back(first_run(rest, scene.requests[rest.front().buffer].layout.columns));
  return runs;
}

Phrase name_of(const Scene& scene, ElementRun run) {
  const auto [buffer, first] = run.first;
  const lesson::BufferRequest& request = scene.requests[buffer];
  const size_t columns = request.layout.columns;
  const size_t last = first + (run.count - 1) * run.step;
  if (run.count > 1 && run.step != 1 && run.step != columns) {
    return say<"run.strided(first, second, last)">(
        name_of(scene, run.first), name_of(scene, Element{buffer, first + run.step}),
        name_of(scene, Element{buffer, last}));
  }
  if (columns == 0) return say<"run(buffer, indices)">(request.name, range(first, last));
  return say<"run.in_matrix(buffer, rows, columns)">(
      request.name, range(first / columns, last / columns), range(first % columns, last % columns));
}

Phrase list_of(const Scene& scene, const std::vector<Element>& elements,
               const std::vector<Element>& apart) {
  std::vector<Phrase> names;
  size_t more = 0;
  for (const std::vector<Element>* group : {&elements, &apart}) {
    std::map<size_t, size_t> runs_by_buffer;
    for (const ElementRun& run : runs_of(scene, *group)) {
      if (runs_by_buffer[run.first.buffer]++ < kMostRunsOfABuffer) {
        names.push_back(name_of(scene, run));
      } else {
        more += run.count;
      }
    }
  }
  return say<"runs(runs, more)">(names, more);
}

}  // namespace warpschool::grading
