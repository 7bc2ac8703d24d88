#include "grading/diagnosis/exhibit.h"

#include <algorithm>

#include "grading/diagnosis/element_runs.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Phrase;
using results::say;

constexpr size_t kCellsInARow = 5;
constexpr size_t kMostRows = 3;  // For a buffer.

// The elements, in runs that each fit a row of the table.
std::vector<ElementRun> rows_for(const Scene& scene, const std::vector<Element>& elements) {
  std::vector<ElementRun> rows;
  for (ElementRun run : runs_of(scene, elements)) {
    const size_t columns = scene.requests[run.first.buffer].layout.columns;
    const bool is_range = run.step == 1 || run.step == columns;
    while (run.count > 0 && rows.size() <= kMostRows) {
      size_t count = is_range ? std::min(run.count, kCellsInARow) : 1;
      if (columns > 1 && run.step == 1)
        count = std::min(count, columns - run.first.index % columns);
      rows.push_back({run.first, count, run.step});
      run.first.index += count * run.step;
      run.count -= count;
    }
  }
  return rows;
}

std::vector<ElementRun> whole(const Scene& scene, size_t buffer) {
  std::vector<Element> elements;
  const size_t count = std::min(scene.requests[buffer].count, kCellsInARow * kMostRows + 1);
  elements.reserve(count);
  for (size_t index = 0; index < count; ++index) elements.push_back({buffer, index});
  return rows_for(scene, elements);
}

std::vector<ElementRun> input_rows(const Trail& trail, size_t buffer) {
  std::vector<Element> taken;
  taken.reserve(trail.sources.size());
  for (const auto& [source, value] : trail.sources) taken.push_back(source);
  std::vector<Element> involved = trail.needs;
  involved.insert(involved.end(), taken.begin(), taken.end());
  const bool is_unknown = involved.empty() && trail.wanted.rule == lesson::Expected::Rule::kValue;
  const auto rows_of = [&](std::vector<Element> elements) {
    std::erase_if(elements, [&](Element element) { return element.buffer != buffer; });
    return rows_for(trail.scene, elements);
  };
  std::vector<ElementRun> rows = rows_of(involved);
  if (rows.empty() && !is_unknown) return {};
  if (std::vector<ElementRun> all = whole(trail.scene, buffer); all.size() <= kMostRows) return all;
  if (rows.size() <= kMostRows) return rows;

  // The first that it lacks, and the first that it has in their place or beside them.
  rows.clear();
  const std::vector<ElementRun> extra = rows_of(trail.extra);
  for (const auto& part : {rows_of(trail.missing), extra.empty() ? rows_of(taken) : extra}) {
    if (!part.empty()) rows.push_back(part.front());
  }
  std::ranges::sort(rows, {}, &ElementRun::first);
  return rows;
}

std::vector<ElementRun> output_rows(const Trail& trail) {
  std::vector<ElementRun> rows = whole(trail.scene, trail.scene.output());
  if (rows.size() < kMostRows) return rows;
  const lesson::BufferRequest& buffer = trail.scene.comparison.buffer;
  const size_t columns = buffer.layout.columns > 1 ? buffer.layout.columns : buffer.count;
  const size_t column = trail.index % columns;
  const size_t first = trail.index - std::min<size_t>(column, 2);
  const size_t end = std::min({first + kCellsInARow, trail.index - column + columns, buffer.count});
  return {{{trail.scene.output(), first}, end - first}};
}

template <typename CellAt>
std::vector<Phrase> cells_of(ElementRun run, CellAt cell_at) {
  std::vector<Phrase> cells;
  cells.reserve(run.count);
  for (size_t i = 0; i < run.count; ++i) cells.push_back(cell_at(run.first.index + i * run.step));
  return cells;
}

Phrase cell(double number) { return say<"cell(number)">(number); }

}  // namespace

Phrase exhibit(const Trail& trail) {
  const Scene& scene = trail.scene;
  const Comparison& comparison = scene.comparison;
  std::vector<Phrase> rows;
  const auto add = [&](const Phrase& label, const std::vector<Phrase>& cells) {
    rows.push_back(say<"exhibit.row(label, cells)">(label, cells));
  };
  for (size_t buffer = 0; buffer < scene.requests.size(); ++buffer) {
    const lesson::BufferRequest& input = scene.requests[buffer];
    if (input.initial == nullptr) continue;
    for (const ElementRun& run : input_rows(trail, buffer))
      add(name_of(scene, run),
          cells_of(run, [&](size_t i) { return cell(initial_value(input, i)); }));
  }
  const auto expected = [&](size_t index) {
    const lesson::Expected wanted = comparison.expected(index);
    return wanted.rule == lesson::Expected::Rule::kValue ? cell(wanted.value) : say<"cell.none">();
  };
  const auto actual = [&](size_t index) {
    const size_t byte = index * comparison.buffer.element_size;
    return comparison.contents.writers[byte] == sessions::Writer::kNobody
               ? say<"cell.none">()
               : cell(comparison.actual(index));
  };
  for (const ElementRun& run : output_rows(trail)) {
    add(say<"exhibit.expected(run)">(name_of(scene, run)), cells_of(run, expected));
    add(say<"exhibit.actual(run)">(name_of(scene, run)), cells_of(run, actual));
  }
  return say<"exhibit(rows)">(rows);
}

}  // namespace warpschool::grading
