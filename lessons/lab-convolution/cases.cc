#include "known_mistakes.h"

using namespace warpschool::lesson;

enum class Mistake { kNone, kTurnedWeights, kRowsWrapRound };

// No pixel and no weight is near zero, so that one lost term is far outside the tolerance.
void run_case(Case& c) {
  const int height = c.integer("height");
  const int width = c.integer("width");
  const int radius = c.integer("radius");
  const size_t cols = width;
  const size_t side = 2 * radius + 1;
  std::vector<float> filter = c.random<float>(side * side, -0.5, 0.5);
  for (float& weight : filter) weight += std::copysign(0.5f, weight);
  const auto in = c.input("in", c.random<float>(height * cols, 1, 2), {.columns = cols});
  const auto weights = c.input("weights", std::move(filter), {.columns = side});
  const auto out = c.output<float>("out", in.size(), {.columns = cols});

  c.call("launch_convolution", in, weights, out, height, width, radius);

  const auto convolved = [&](Mistake mistake) {
    return [&, mistake](size_t pixel) {
      double sum = 0;
      for (size_t tap = 0; tap < weights.size(); ++tap) {
        const int row = static_cast<int>(pixel / cols + tap / side) - radius;
        const int col = static_cast<int>(pixel % cols + tap % side) - radius;
        const int offset = row * width + col;
        if (offset < 0 || offset >= height * width) continue;
        if ((col < 0 || col >= width) && mistake != Mistake::kRowsWrapRound) continue;
        const size_t weight = mistake == Mistake::kTurnedWeights ? weights.size() - 1 - tap : tap;
        sum += weights[weight] * in[offset];
      }
      return rounded(sum, 2.0 + side, 2.0 * weights.size());
    };
  };
  KnownMistakes mistakes(c, out, convolved(Mistake::kNone));
  mistakes.test(convolved(Mistake::kTurnedWeights), "the weights are turned by 180 degrees",
                "`weights[0][0]` belongs to the pixel above and to the left.");
  mistakes.test(convolved(Mistake::kRowsWrapRound),
                "beyond the left and right edges, pixels of another row are used in place of zeros",
                "An offset can be inside the array while its column is outside the image. Test the "
                "row and the column separately.");
  c.expect(out, convolved(Mistake::kNone));
}
