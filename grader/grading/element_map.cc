#include "grading/element_map.h"

#include "results/say.h"

namespace warpschool::grading {
namespace {

constexpr size_t kMostCells = 60;
constexpr size_t kMostLines = 8;
constexpr size_t kStates = static_cast<size_t>(ElementState::kWrittenByHost) + 1;

size_t ceil_div(size_t dividend, size_t divisor) { return (dividend + divisor - 1) / divisor; }

}  // namespace

results::Phrase element_map(const std::vector<ElementState>& states, size_t columns) {
  const size_t width = columns == 0 ? states.size() : columns;
  const size_t columns_per_cell = ceil_div(width, kMostCells);
  const size_t rows_per_line = ceil_div(ceil_div(states.size(), width), kMostLines);
  const size_t cells_per_line = ceil_div(width, columns_per_cell);
  std::vector<int64_t> cells(ceil_div(ceil_div(states.size(), width), rows_per_line) *
                             cells_per_line);
  std::vector<int64_t> counts(kStates);
  for (size_t index = 0; index < states.size(); ++index) {
    ++counts[static_cast<size_t>(states[index])];
    if (states[index] == ElementState::kRight) continue;
    cells[index / width / rows_per_line * cells_per_line + index % width / columns_per_cell] =
        static_cast<int64_t>(states[index]);
  }
  return results::say<"result.map(cells, cells_per_line, rows_per_line, is_matrix, counts, last)">(
      cells, cells_per_line, rows_per_line, columns != 0, counts, states.size() - 1);
}

}  // namespace warpschool::grading
