#include "grading/element_map.h"

#include <algorithm>

#include "results/say.h"

namespace warpschool::grading {
namespace {

constexpr size_t kMostCells = 60;
constexpr size_t kMostLines = 8;
// A close-up's lines are two warps long, and a matrix's are as many as a fragment's rows.
constexpr size_t kCloseUpCells = 64;
constexpr size_t kCloseUpRows = 16;
constexpr size_t kCloseUpLines = 5;
constexpr size_t kStates = static_cast<size_t>(ElementState::kWrittenByHost) + 1;

size_t ceil_div(size_t dividend, size_t divisor) { return (dividend + divisor - 1) / divisor; }

bool is_bad(ElementState state) { return state != ElementState::kRight; }

// One cell for each element, around the first that is not right.
results::Phrase close_up(const std::vector<ElementState>& states, size_t columns,
                         const std::vector<int64_t>& counts) {
  const auto first = static_cast<size_t>(std::ranges::find_if(states, is_bad) - states.begin());
  const size_t width = columns == 0 ? kCloseUpCells : columns;
  const size_t top = columns == 0 ? first / width : first / width / kCloseUpRows * kCloseUpRows;
  const size_t bottom =
      std::min(top + (columns == 0 ? kCloseUpLines : kCloseUpRows), ceil_div(states.size(), width));
  const size_t right = std::min(width, (first % width / kCloseUpCells + 1) * kCloseUpCells);
  const size_t left = right - std::min(right, kCloseUpCells);
  std::vector<int64_t> cells;
  for (size_t row = top; row < bottom; ++row) {
    for (size_t at = row * width + left; at < std::min(row * width + right, states.size()); ++at)
      cells.push_back(static_cast<int64_t>(states[at]));
  }
  return results::say<"result.close_up(cells, cells_per_line, top, left, is_matrix, counts)">(
      cells, right - left, top, left, columns != 0, counts);
}

}  // namespace

results::Phrase element_map(const std::vector<ElementState>& states, size_t columns) {
  const size_t width = columns == 0 ? states.size() : columns;
  const size_t columns_per_cell = ceil_div(width, kMostCells);
  const size_t rows_per_line = ceil_div(ceil_div(states.size(), width), kMostLines);
  const size_t cells_per_line = ceil_div(width, columns_per_cell);
  std::vector<int64_t> cells(ceil_div(ceil_div(states.size(), width), rows_per_line) *
                             cells_per_line);
  std::vector<unsigned> states_in(cells.size());  // A bit for each.
  std::vector<int64_t> counts(kStates);
  for (size_t index = 0; index < states.size(); ++index) {
    const size_t cell =
        index / width / rows_per_line * cells_per_line + index % width / columns_per_cell;
    ++counts[static_cast<size_t>(states[index])];
    states_in[cell] |= 1U << static_cast<unsigned>(states[index]);
    if (is_bad(states[index])) cells[cell] = static_cast<int64_t>(states[index]);
  }
  const auto bad = std::ranges::count_if(cells, [](int64_t cell) { return cell != 0; });
  const auto mixed =
      std::ranges::count_if(states_in, [](unsigned bits) { return (bits & (bits - 1)) != 0; });
  // The ends of a run may fall inside cells. More mixed cells than that hide a finer pattern.
  if (mixed > 2 && 3 * mixed > 2 * bad) return close_up(states, columns, counts);
  return results::say<"result.map(cells, cells_per_line, rows_per_line, is_matrix, counts, last)">(
      cells, cells_per_line, rows_per_line, columns != 0, counts, states.size() - 1);
}

}  // namespace warpschool::grading
