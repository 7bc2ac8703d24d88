#include "known_mistakes.h"

using namespace warpschool::lesson;

constexpr size_t kGroupSize = 128;
constexpr int kZeroCode = 8;

enum class Mistake {
  kNone,
  kHighBitsFirst,
  kGroupsRoundedDown,
  kNoZeroCode,
  kLowWraps,
  kHighWraps,
  kBothWrap
};

int weight_of(int code, bool is_low, Mistake mistake) {
  if (mistake == Mistake::kNoZeroCode) return code;
  const bool wraps = mistake == Mistake::kBothWrap ||
                     mistake == (is_low ? Mistake::kLowWraps : Mistake::kHighWraps);
  return wraps ? static_cast<uint8_t>(code - kZeroCode) : code - kZeroCode;
}

// No scale and no element of `x` is near zero, so that one lost term is far outside the tolerance.
void run_case(Case& c) {
  const size_t rows = c.integer("rows");
  const size_t cols = c.integer("cols");
  const size_t groups = (cols + kGroupSize - 1) / kGroupSize;
  std::vector<Half> vector = c.random<Half>(cols, -0.5, 0.5);
  for (Half& value : vector) value = Half(value + std::copysign(0.5, value));
  const auto weights =
      c.input("weights", c.random<uint8_t>(rows * cols / 2, 0, 256), {.columns = cols / 2});
  const auto scales = c.input("scales", c.random<Half>(rows * groups, 0.5, 2), {.columns = groups});
  const auto x = c.input("x", std::move(vector));
  const auto y = c.output<float>("y", rows);

  c.call("launch_gemv", weights, scales, x, y, rows, cols);

  const auto product = [&](Mistake mistake) {
    const size_t stride = mistake == Mistake::kGroupsRoundedDown ? cols / kGroupSize : groups;
    const size_t low_column = mistake == Mistake::kHighBitsFirst ? 1 : 0;
    return [&, mistake, stride, low_column](size_t row) {
      double sum = 0;
      for (size_t col = 0; col < cols; ++col) {
        const auto byte = static_cast<int>(weights[(row * cols + col) / 2]);
        const bool is_low = col % 2 == low_column;
        const int weight = weight_of(is_low ? byte % 16 : byte / 16, is_low, mistake);
        sum += weight * scales[row * stride + col / kGroupSize] * x[col];
      }
      const double largest_term = mistake == Mistake::kNone ? 16 : 512;
      return rounded(sum, 4, largest_term * cols);
    };
  };
  KnownMistakes mistakes(c, y, product(Mistake::kNone));
  mistakes.test(product(Mistake::kHighBitsFirst), "the two codes of each byte are swapped",
                "The low four bits belong to the even column.");
  mistakes.test(product(Mistake::kNoZeroCode), "the codes are used as they are, from 0 to 15",
                "Which code stands for a weight of zero?");
  for (const Mistake mistake : {Mistake::kLowWraps, Mistake::kHighWraps, Mistake::kBothWrap}) {
    mistakes.test(product(mistake), "8 is subtracted in an unsigned byte, so -1 becomes 255",
                  "Convert the code to a signed type or to a float first.");
  }
  if (cols % kGroupSize != 0) {
    mistakes.test(product(Mistake::kGroupsRoundedDown),
                  "the rows of `scales` are taken to be one element shorter than they are",
                  "A short last group has a scale too, so round the number of groups up.");
  }
  c.expect(y, product(Mistake::kNone));
}
