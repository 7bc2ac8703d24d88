#include <array>

#include "known_mistakes.h"

using namespace warpschool::lesson;

namespace {

constexpr size_t kTile = 32;  // As in kernel.cu.

struct Place {
  size_t row, col;
};

// TMA leaves no trail of the elements that a result came from. So the usual mistakes are played
// through, to see whether one gives the student's results.
struct Mistake {
  const char* message;
  const char* nudge;
  Place (*source_of)(Place in_out);
};

Place swizzled(Place at) { return {at.row, at.col ^ at.row % 8 * 4}; }

constexpr std::array kMistakes{
    Mistake{
        "each tile is transposed, but the tiles do not change places",
        "A corner is (x, y), and x counts along a row. The tile from row r and column c of `in` "
        "belongs in row c and column r of `out`. Check both corners.",
        [](Place at) {
          return Place{at.row / kTile * kTile + at.col % kTile,
                       at.col / kTile * kTile + at.row % kTile};
        }},
    Mistake{
        "the tiles are read and written as if TMA had not swizzled them",
        "Only in rows 0, 8, 16 and 24 of a tile are the chunks in order. Where are they in row 1?",
        [](Place at) {
          return swizzled({swizzled(at).col, at.row});
        }},
    Mistake{"the tiles change places, but they are not transposed",
            "Which of the two tiles in shared memory does the store send?",
            [](Place at) {
              return Place{at.col / kTile * kTile + at.row % kTile,
                           at.row / kTile * kTile + at.col % kTile};
            }},
    Mistake{"the chunks of a row are rotated, but TMA swaps them",
            "Which operation combines the number of a chunk with that of its row?",
            [](Place at) {
              const auto rotated = [](size_t row, size_t col, size_t by) {
                return col / kTile * kTile + (col + by * (row % 8) * 4) % kTile;
              };
              const size_t col = rotated(at.row, swizzled(at).col, 7);
              return swizzled({col, rotated(col, at.row, 1)});
            }},
    Mistake{"your swizzle repeats every 4 rows, but TMA's repeats every 8",
            "How many chunks does a row have?", [](Place at) {
              const size_t col = swizzled(at).col ^ at.row % 4 * 4;
              return swizzled({col, at.row ^ col % 4 * 4});
            }}};

}  // namespace

void run_case(Case& c) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const auto in = c.input("in", c.random<float>(rows * cols), {.columns = cols});
  const auto out = c.output<float>("out", rows * cols, {.columns = rows});

  c.call("launch_transpose", in, out, rows, cols);

  const auto right = [&](size_t i) { return exactly(in[i % rows * cols + i / rows]); };
  const size_t side = std::min(rows, cols) / kTile * kTile;  // Of the whole tiles in both matrices.
  KnownMistakes mistakes(c, out, right);
  for (const Mistake& mistake : kMistakes) {
    const auto played = [&](size_t i) {
      const Place at{i / rows, i % rows};
      if (at.row >= side || at.col >= side) return anything();
      const Place source = mistake.source_of(at);
      return exactly(in[source.row * cols + source.col]);
    };
    mistakes.test(played, mistake.message, mistake.nudge);
  }
  c.expect(out, right);
}
