#include <warpschool/lesson.h>

#include <array>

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
        }}};

void name_the_mistake(Case& c, const Buffer<float>& in, const std::vector<float>& out) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const size_t side = std::min(rows, cols) / kTile * kTile;  // Of the whole tiles in both matrices.
  for (const Mistake& mistake : kMistakes) {
    bool matches = true;
    bool differs = false;
    for (size_t i = 0; i < side * side && matches; ++i) {
      const Place at{i / side, i % side};
      const Place source = mistake.source_of(at);
      matches = out[at.row * rows + at.col] == in[source.row * cols + source.col];
      differs |= source.row != at.col || source.col != at.row;
    }
    c.require(!matches || !differs, mistake.message, mistake.nudge);
  }
}

}  // namespace

void run_case(Case& c) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const auto in = c.input("in", c.random<float>(rows * cols), {.columns = cols});
  const auto out = c.output<float>("out", rows * cols, {.columns = rows});

  c.call("launch_transpose", in, out, rows, cols);

  if (c.simulated()) name_the_mistake(c, in, c.read(out));
  c.expect(out, [&](size_t i) { return exactly(in[i % rows * cols + i / rows]); });
}
