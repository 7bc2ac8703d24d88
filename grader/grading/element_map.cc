#include "grading/element_map.h"

#include <algorithm>
#include <numeric>

#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Phrase;
using results::say;
using States = std::vector<ElementState>;
using Numbers = std::vector<int64_t>;

constexpr size_t kOverviewCells = 60;
constexpr size_t kCellsInALine = 64;
constexpr size_t kMostVectorLines = 4;
constexpr size_t kMostMatrixLines = 9;
constexpr size_t kStates = static_cast<size_t>(ElementState::kWrittenByHost) + 1;

size_t ceil_div(size_t dividend, size_t divisor) { return (dividend + divisor - 1) / divisor; }

bool is_bad(ElementState state) { return state != ElementState::kRight; }

size_t first_bad(const States& states) {
  return static_cast<size_t>(std::ranges::find_if(states, is_bad) - states.begin());
}

Phrase legend_of(const States& states) {
  Numbers counts(kStates);
  for (const ElementState state : states) ++counts[static_cast<size_t>(state)];
  return say<"map.legend(counts)">(counts);
}

// How many columns a cell may stand for and hide nothing. No more than it takes to fit a line.
size_t scale_for(const States& states, size_t width) {
  size_t common = 0;
  for (size_t index = 1; index < states.size(); ++index) {
    if (states[index] != states[index - 1]) common = std::gcd(common, index % width);
  }
  size_t scale = 1;
  for (size_t next = 2; ceil_div(width, scale) > kCellsInALine && next <= width; ++next) {
    if (common % next == 0) scale = next;
  }
  return scale;
}

Phrase cells_of(const States& states, size_t begin, size_t end, size_t scale) {
  Numbers cells;
  for (size_t at = begin; at < std::min(end, states.size()); at += scale)
    cells.push_back(static_cast<int64_t>(states[at]));
  return say<"map.cells(cells)">(cells);
}

// Rows that are alike share a line.
Phrase matrix_map(const States& states, size_t columns) {
  const size_t rows = ceil_div(states.size(), columns);
  const size_t scale = scale_for(states, columns);
  const size_t span = scale * kCellsInALine;
  const size_t right = std::min(columns, (first_bad(states) % columns / span + 1) * span);
  const size_t left =
      (ceil_div(right, scale) - std::min(ceil_div(right, scale), kCellsInALine)) * scale;
  const auto cells_in = [&](size_t row) {
    return cells_of(states, row * columns + left, row * columns + right, scale);
  };
  std::vector<Phrase> lines;
  size_t row = 0;
  while (row < rows && lines.size() < kMostMatrixLines) {
    const size_t first = row;
    const Phrase cells = cells_in(row++);
    while (row < rows && cells_in(row) == cells) ++row;
    lines.push_back(
        say<"map.rows(first, last, several, cells)">(first, row - 1, row > first + 1, cells));
  }
  if (row < rows) lines.push_back(say<"map.more">());
  const bool is_part = right - left < columns;
  return say<"map(heading, lines, legend)">(
      say<"map.heading(is_part, scale, first, last, is_matrix)">(is_part, scale, left, right - 1,
                                                                 true),
      lines, legend_of(states));
}

Phrase close_up(const States& states) {
  const size_t scale = scale_for(states, states.size());
  const size_t span = scale * kCellsInALine;
  const size_t begin = first_bad(states) / span * span;
  const size_t end = std::min(states.size(), begin + kMostVectorLines * span);
  std::vector<Phrase> lines;
  for (size_t at = begin; at < end; at += span)
    lines.push_back(say<"map.from(first, cells)">(at, cells_of(states, at, at + span, scale)));
  return say<"map(heading, lines, legend)">(
      say<"map.heading(is_part, scale, first, last, is_matrix)">(end - begin < states.size(), scale,
                                                                 begin, end - 1, false),
      lines, legend_of(states));
}

}  // namespace

Phrase element_map(const States& states, size_t columns) {
  if (columns != 0) return matrix_map(states, columns);
  const size_t scale = ceil_div(states.size(), kOverviewCells);
  States cells(ceil_div(states.size(), scale));
  std::vector<bool> is_mixed(cells.size());
  for (size_t index = 0; index < states.size(); ++index) {
    if (is_bad(states[index])) cells[index / scale] = states[index];
    if (states[index] != states[index / scale * scale]) is_mixed[index / scale] = true;
  }
  // The ends of a run may fall inside cells. More mixed cells than that hide a finer pattern.
  if (std::count(is_mixed.begin(), is_mixed.end(), true) > 2) return close_up(states);
  return say<"map.overview(cells, last, legend)">(cells_of(cells, 0, cells.size(), 1),
                                                  states.size() - 1, legend_of(states));
}

}  // namespace warpschool::grading
