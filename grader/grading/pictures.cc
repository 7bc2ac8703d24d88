#include "grading/pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "support/errors.h"

namespace warpschool::grading {
namespace {

using lesson::ImageShape;
using Pixel = std::array<uint8_t, 3>;

constexpr size_t kLongestSide = 512;  // Of a larger image, the top left corner is drawn.
constexpr Pixel kRight = {225, 225, 225};
constexpr Pixel kWrong = {200, 30, 30};
constexpr Pixel kUnwrittenPixel = {255, 0, 255};

// `pixel_at` gets the index of a pixel's first element.
template <class PixelAt>
results::Picture draw(std::string title, const ImageShape& shape, const PixelAt& pixel_at) {
  results::Picture picture{std::move(title), std::min(shape.width, kLongestSide),
                           std::min(shape.height, kLongestSide)};
  for (size_t y = 0; y < picture.height; ++y) {
    for (size_t x = 0; x < picture.width; ++x) {
      const Pixel pixel = pixel_at(y * shape.pitch + x * shape.channels);
      picture.rgb.insert(picture.rgb.end(), pixel.begin(), pixel.end());
    }
  }
  return picture;
}

template <class ValueAt>
Pixel colour_of(size_t first, const ImageShape& shape, const ValueAt& value_at) {
  Pixel pixel{};
  for (size_t channel = 0; channel < pixel.size(); ++channel) {
    const double share = value_at(first + (shape.channels < 3 ? 0 : channel)) / shape.white;
    pixel[channel] = share > 0 ? static_cast<uint8_t>(std::lround(255 * std::min(share, 1.0))) : 0;
  }
  return pixel;
}

// Of the first of the pixel's elements that is not right.
ElementState state_of(size_t first, const ImageShape& shape, const Comparison& comparison) {
  for (size_t index = first; index < first + shape.channels; ++index) {
    const ElementState state = comparison.state(index, comparison.expected(index));
    if (state != ElementState::kRight) return state;
  }
  return ElementState::kRight;
}

}  // namespace

ImageShape checked_shape(const lesson::BufferRequest& buffer, ImageShape shape) {
  const size_t row = shape.width * shape.channels;
  if (shape.pitch == 0) shape.pitch = row;
  if (row == 0 || shape.height == 0) return {};
  if (shape.width > buffer.count || shape.pitch < row || row > buffer.count ||
      shape.height - 1 > (buffer.count - row) / shape.pitch) {
    throw support::ToolError(fmt::format(
        "cases.cc: `{}` has {} elements, and cannot be a picture of {} rows of {}, {} apart",
        buffer.name, buffer.count, shape.height, row, shape.pitch));
  }
  return shape;
}

results::Picture picture_of_input(const lesson::BufferRequest& buffer, const ImageShape& shape) {
  return draw(fmt::format("`{}`, as given", buffer.name), shape, [&](size_t first) {
    return colour_of(first, shape, [&](size_t index) { return initial_value(buffer, index); });
  });
}

std::vector<results::Picture> pictures_of_result(const Comparison& comparison,
                                                 const ImageShape& shape) {
  const std::string& name = comparison.buffer.name;
  bool is_right = true;
  std::vector pictures = {draw(fmt::format("`{}`, from your code", name), shape, [&](size_t first) {
    const ElementState state = state_of(first, shape, comparison);
    is_right &= state == ElementState::kRight;
    return state == ElementState::kNeverWritten
               ? kUnwrittenPixel
               : colour_of(first, shape, [&](size_t index) { return comparison.actual(index); });
  })};
  if (is_right) return pictures;
  pictures.push_back(draw(fmt::format("`{}`, as it should be", name), shape, [&](size_t first) {
    return colour_of(first, shape, [&](size_t index) {
      const lesson::Expected wanted = comparison.expected(index);
      return wanted.rule == lesson::Expected::Rule::kValue ? wanted.value
                                                           : comparison.actual(index);
    });
  }));
  pictures.push_back(draw("Red is wrong, and pink was never written", shape, [&](size_t first) {
    const ElementState state = state_of(first, shape, comparison);
    return state == ElementState::kRight          ? kRight
           : state == ElementState::kNeverWritten ? kUnwrittenPixel
                                                  : kWrong;
  }));
  return pictures;
}

}  // namespace warpschool::grading
