#include <algorithm>
#include <array>

#include "known_mistakes.h"

using namespace warpschool::lesson;

namespace {

constexpr int kChannels = 3;
constexpr int kNoise = 32;

// The sun above a chequered floor: sharp edges, on which a blur is easy to see.
std::array<int, kChannels> colour_at(int row, int col, int height, int width) {
  const int down = row - height / 3;
  const int across = col - 2 * width / 3;
  if (25 * (down * down + across * across) < height * height) return {220, 190, 40};
  if (3 * row < 2 * height) return {50, 110, 210};
  if ((row / 8 + col / 8) % 2 == 0) return {210, 210, 200};
  return {150, 30, 30};
}

// Noise makes neighbours differ, so that a window in the wrong place shows everywhere.
std::vector<uint8_t> draw_image(Case& c, int height, int width, size_t stride) {
  std::vector<uint8_t> bytes = c.random<uint8_t>(height * stride, 0, kNoise);
  for (int row = 0; row < height; ++row) {
    for (int col = 0; col < width; ++col) {
      const auto colour = colour_at(row, col, height, width);
      for (int channel = 0; channel < kChannels; ++channel) {
        bytes[row * stride + col * kChannels + channel] += colour[channel];
      }
    }
  }
  return bytes;
}

}  // namespace

// With `interior`, pixels whose window crosses an edge are not judged. The rows of `in` end in
// `padding` bytes, and those of `out` in twice as many.
void run_case(Case& c) {
  const int height = c.integer("height");
  const int width = c.integer("width");
  const int radius = c.integer("radius");
  const size_t in_stride = width * kChannels + c.integer("padding", 0);
  const size_t out_stride = in_stride + c.integer("padding", 0);
  const bool is_interior_only = c.has("interior");
  const auto in = c.input("in", draw_image(c, height, width, in_stride), {.columns = in_stride});
  const auto out = c.output<uint8_t>("out", height * out_stride, {.columns = out_stride});

  c.call("launch_blur", in, in_stride, out, out_stride, height, width, radius);

  if (c.has("picture")) {
    const size_t rows = height;
    const size_t cols = width;
    c.picture(in, {.width = cols, .height = rows, .channels = kChannels, .pitch = in_stride});
    c.picture(out, {.width = cols, .height = rows, .channels = kChannels, .pitch = out_stride});
  }

  // What `out` must hold, if a byte follows from the sum and the count of its window by `mean`.
  // `step` is the bytes from one element of a window to the next.
  const auto blurred = [&](Expected (*mean)(int sum, int count, int full_count),
                           int step = kChannels) {
    return [&, mean, step](size_t i) {
      const auto row = static_cast<int>(i / out_stride);
      const auto col = static_cast<int>(i % out_stride / kChannels);
      const size_t channel = i % out_stride % kChannels;
      if (col >= width) return untouched();
      const int margin = std::min({row, col, height - 1 - row, width - 1 - col});
      if ((is_interior_only || step != kChannels) && margin < radius) return anything();

      int sum = 0;
      int count = 0;
      for (int y = std::max(row - radius, 0); y <= std::min(row + radius, height - 1); ++y) {
        for (int x = std::max(col - radius, 0); x <= std::min(col + radius, width - 1); ++x) {
          sum += static_cast<int>(in[y * in_stride + col * kChannels + channel + (x - col) * step]);
          ++count;
        }
      }
      return mean(sum, count, (2 * radius + 1) * (2 * radius + 1));
    };
  };
  const auto right = blurred([](int sum, int count, int) {
    const double mean = 1.0 * sum / count;
    return 2 * (sum % count) == count ? within(mean, 0.5) : exactly(std::round(mean));
  });

  KnownMistakes mistakes(c, out, right);
  mistakes.test(
      blurred([](int sum, int count, int) { return exactly(std::floor(1.0 * sum / count)); }),
      "each mean is rounded down, and should be rounded to the nearest",
      "Dividing integers drops the fraction. What could you add to the sum first?");
  mistakes.test(blurred([](int sum, int count, int) {
                  return within(std::floor(1.0 * (sum % 256) / count), 1);
                }),
                "each sum has started again from 0 after 255",
                "A `uint8_t` holds one channel, but not the sum of a window. Which type does?");
  mistakes.test(
      blurred([](int sum, int, int full) { return within(std::floor(1.0 * sum / full), 1); }),
      "near the edges, each sum is divided by the size of a whole window",
      "How many pixels of the window exist there?");
  mistakes.test(blurred([](int sum, int count, int) { return within(1.0 * sum / count, 1); }, 1),
                "each window takes neighbouring bytes, and so mixes red, green and blue",
                "A pixel is three bytes. How far away is the same channel of the next pixel?");
  c.expect(out, right);
}
