#include <fmt/format.h>

#include <algorithm>

#include "report/html.h"
#include "report/run_page_parts.h"
#include "support/base64.h"

namespace warpschool::report {
namespace {

constexpr size_t kShownSide = 320;  // A small image is enlarged to about this, by a whole factor.

// The one format that every browser reads and that needs no compression.
std::string bmp_of(const results::Picture& picture) {
  constexpr size_t kHeaderBytes = 54;
  constexpr size_t kInfoBytes = 40;
  constexpr size_t kOnePlaneOf24Bits = 0x18'0001;
  const size_t row_bytes = (3 * picture.width + 3) / 4 * 4;
  std::string bytes = "BM";
  for (const size_t word : {kHeaderBytes + row_bytes * picture.height, size_t{0}, kHeaderBytes,
                            kInfoBytes, picture.width, picture.height, kOnePlaneOf24Bits}) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  bytes.resize(kHeaderBytes + row_bytes * picture.height);
  // Rows go from the bottom up, and a pixel is blue, green, red.
  for (size_t y = 0; y < picture.height; ++y) {
    char* const row = &bytes[kHeaderBytes + (picture.height - 1 - y) * row_bytes];
    for (size_t x = 0; x < picture.width; ++x) {
      const uint8_t* const pixel = &picture.rgb.at(3 * (y * picture.width + x));
      std::reverse_copy(pixel, pixel + 3, row + 3 * x);
    }
  }
  return bytes;
}

}  // namespace

std::string images_html(const std::vector<results::Picture>& pictures) {
  std::string figures;
  for (const results::Picture& picture : pictures) {
    if (picture.rgb.empty()) continue;
    const size_t scale = std::max<size_t>(1, kShownSide / std::max(picture.width, picture.height));
    figures +=
        element("figure", "",
                fmt::format(R"(<img alt="{}" width="{}" src="data:image/bmp;base64,{}">)",
                            escape_html(picture.title), scale * picture.width,
                            support::base64_of(bmp_of(picture))) +
                    element("figcaption", "",
                            prose_html(picture.title) +
                                element("span", "faint",
                                        fmt::format(" {} × {}", picture.width, picture.height))));
  }
  return figures.empty() ? "" : element("div", "images", figures);
}

}  // namespace warpschool::report
