#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/html.h"
#include "report/sweep_printer.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::Rate;
using results::Sweep;
using results::SweepRow;

constexpr double kTop = 96;
constexpr double kBottom = 396;
constexpr const char* kInk = "#24292f";
constexpr const char* kFaint = "#57606a";
constexpr const char* kGrid = "#e1e4e8";
// Told apart with any colour vision, and by their dashes in print.
constexpr std::array kColours{"#d55e00", "#0072b2", "#009e73", "#cc79a7"};
constexpr std::array kDashes{"none", "7 4", "2 4", "10 3 2 3"};

// Maps values to pixels.
struct Axis {
  double low;
  double high;
  double start;
  double end;

  double operator()(double value) const {
    return std::lerp(start, end, (value - low) / (high - low));
  }
};

std::string label(double x, double y, std::string_view words, std::string_view anchor = "middle",
                  std::string_view style = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)"
                     "\n",
                     x, y, anchor, style,
                     support::replace_all(support::replace_all(words, "&", "&amp;"), "<", "&lt;"));
}

std::string point(double x, double y) { return fmt::format("{:.1f},{:.1f} ", x, y); }

// A page colours the lines that are no kernel's by their class.
std::string stroke(const std::string& points, std::string_view colour, double width = 1,
                   std::string_view dashes = "none") {
  const char* const role = colour == kInk     ? "ink"
                           : colour == kFaint ? "axis"
                           : colour == kGrid  ? "grid"
                                              : "series";
  return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" )"
                     R"(stroke-dasharray="{}" class="{}"/>)"
                     "\n",
                     points, colour, width, dashes, role);
}

std::string kernel_stroke(const std::string& points, size_t kernel) {
  return stroke(points, kColours.at(kernel), 2.2, kDashes.at(kernel));
}

std::string x_tick(const Axis& x, double value, std::string_view name) {
  return stroke(point(x(value), kTop) + point(x(value), kBottom), kGrid) +
         label(x(value), kBottom + 18, name);
}

std::string y_tick(const Axis& x, double y, double value) {
  return stroke(point(x.start, y) + point(x.end, y), kGrid) +
         label(x.start - 8, y + 4, fmt::format("{:g}", value), "end");
}

std::string frame(const Axis& x, std::string_view title, std::string_view x_title) {
  return stroke(point(x.start, kTop) + point(x.start, kBottom) + point(x.end, kBottom), kFaint) +
         label(x.start, kTop - 10, title, "start", R"(font-weight="600")") +
         label((x.start + x.end) / 2, kBottom + 40, x_title);
}

// 1, 2 or 5 times a power of ten, for four to ten ticks.
double tick_step(double range) {
  const double decade = std::pow(10, std::floor(std::log10(range / 4)));
  const double ticks = range / decade;
  if (ticks > 20) return 5 * decade;
  return ticks > 10 ? 2 * decade : decade;
}

// The rate against the size.
class SizePanel {
 public:
  SizePanel(const Sweep& sweep, double left, double right)
      : sweep_(sweep),
        by_flops_(sweep.is_compute_bound()),
        peak_(by_flops_ ? sweep.peak_fp32_tflops : sweep.peak_gb_per_s),
        x_{place(sweep.rows.front()) - 0.5, place(sweep.rows.back()) + 0.5, left, right},
        y_{0, highest() * 1.1, kBottom, kTop} {}

  std::string svg() const {
    const double l2_edge = edge_of(&SweepRow::fits_l2);
    const double launch_edge = edge_of(&SweepRow::launch_bound);
    std::string svg = shade(l2_edge, "#f3f6fa") + shade(launch_edge, "#e9edf3");
    const double step = tick_step(y_.high);
    for (int i = 0; i * step <= y_.high; ++i) svg += y_tick(x_, y_(i * step), i * step);
    svg += shade_name(l2_edge, kBottom - 8, "fits the L2") +
           shade_name(launch_edge, kTop + 16, "launch-bound");
    double free_from = 0;  // Labels that would touch are left out.
    for (const SweepRow& row : sweep_.rows) {
      if (x_(place(row)) < free_from) continue;
      svg += label(x_(place(row)), kBottom + 18, fmt::format("{:.3g}", place(row)));
      free_from = x_(place(row)) + 22;
    }
    svg += stroke(point(x_.start, y_(peak_)) + point(x_.end, y_(peak_)), kInk, 1.5) +
           label(x_.end, y_(peak_) - 6,
                 fmt::format("{} peak, {:.0f}", by_flops_ ? "fp32" : "memory", peak_), "end");
    for (size_t kernel = 0; kernel < sweep_.kernels.size(); ++kernel) svg += series(kernel);
    return svg + frame(x_,
                       fmt::format("{}: median, in a band from p20 to p80",
                                   by_flops_ ? "TFLOP/s" : "GB/s"),
                       "elements, as a power of two");
  }

 private:
  static double place(const SweepRow& row) {
    return std::log2(std::max<uint64_t>(row.elements, 1));
  }

  double rate_at(const SweepRow& row, double milliseconds) const {
    return (by_flops_ ? row.flops / 1e9 : row.bytes / 1e6) / milliseconds;
  }

  double highest() const {
    double highest = std::max(peak_, 1.0);
    for (const SweepRow& row : sweep_.rows) {
      for (const std::optional<Rate>& rate : row.rates) {
        if (rate) highest = std::max(highest, rate_at(row, rate->timing.p20_ms));
      }
    }
    return highest;
  }

  // Just past the last size that has the property, or 0 if none has.
  double edge_of(bool SweepRow::*property) const {
    const auto last = std::ranges::find(sweep_.rows.rbegin(), sweep_.rows.rend(), true, property);
    return last == sweep_.rows.rend() ? 0 : x_(place(*last) + 0.5);
  }

  std::string shade(double edge, std::string_view colour) const {
    if (edge == 0) return {};
    return fmt::format(
        R"(<rect x="{}" y="{}" width="{:.1f}" height="{}" fill="{}" class="shade"/>)", x_.start,
        kTop, edge - x_.start, kBottom - kTop, colour);
  }

  std::string shade_name(double edge, double y, std::string_view name) const {
    if (edge == 0) return {};
    return label(std::max(edge - 6, x_.start + 84), y, name, "end",
                 fmt::format(R"(fill="{}")", kFaint));
  }

  std::string series(size_t kernel) const {
    std::string medians;
    std::string band;
    std::string dots;
    for (const SweepRow& row : sweep_.rows) {
      const std::optional<Rate>& rate = row.rates[kernel];
      if (!rate) continue;
      const double x = x_(place(row));
      const double y = y_(rate_at(row, rate->timing.median_ms));
      medians += point(x, y);
      band.insert(0, point(x, y_(rate_at(row, rate->timing.p80_ms))));
      band += point(x, y_(rate_at(row, rate->timing.p20_ms)));
      dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"/>)", x, y);
    }
    return fmt::format(R"(<g fill="{}"><polygon points="{}" opacity="0.2"/>{}</g>)",
                       kColours.at(kernel), band, dots) +
           kernel_stroke(medians, kernel);
  }

  const Sweep& sweep_;
  bool by_flops_;
  double peak_;
  Axis x_;
  Axis y_;
};

// Both axes are logarithmic. The roof is the lower of what memory and the fp32 units allow.
std::string roofline(const Sweep& sweep) {
  const SweepRow& row = sweep.rows.back();
  const double slope = std::log10(sweep.peak_gb_per_s / 1000);  // TFLOP/s at one flop a byte.
  const double roof = std::log10(sweep.peak_fp32_tflops);
  const double ridge = roof - slope;
  const double intensity = row.flops > 0 ? std::log10(row.flops / row.bytes) : 0;
  const Axis x{std::min(-2.0, std::floor(intensity)), std::ceil(std::max(ridge, intensity) + 0.7),
               650, 940};
  Axis y{std::floor(slope + x.low), std::ceil(roof + 0.3), kBottom, kTop};
  for (const std::optional<Rate>& rate : row.rates) {
    if (!rate || rate->tflops <= 0) continue;
    y.low = std::min(y.low, std::floor(std::log10(rate->tflops)));
    y.high = std::max(y.high, std::ceil(std::log10(rate->tflops)));
  }

  std::string svg;
  for (int power = static_cast<int>(x.low); power <= x.high; ++power) {
    svg += x_tick(x, power, fmt::format("{:g}", std::pow(10, power)));
  }
  for (int power = static_cast<int>(y.low); power <= y.high; ++power) {
    svg += y_tick(x, y(power), std::pow(10, power));
  }
  svg +=
      stroke(point(x.start, y(slope + x.low)) + point(x(ridge), y(roof)) + point(x.end, y(roof)),
             kInk, 1.5) +
      label(x.end, y(roof) - 8, fmt::format("fp32 peak, {:.0f}", sweep.peak_fp32_tflops), "end") +
      label(x.end - 4, kBottom - 26, fmt::format("ridge: {:.3g} flop/byte", std::pow(10, ridge)),
            "end") +
      label(x.end - 4, kBottom - 10,
            row.flops > 0 ? fmt::format("this lesson: {:.3g} flop/byte", std::pow(10, intensity))
                          : "this lesson: no arithmetic",
            "end");
  for (size_t kernel = 0; kernel < row.rates.size(); ++kernel) {
    const std::optional<Rate>& rate = row.rates[kernel];
    if (!rate || rate->tflops <= 0) continue;
    // Rings of different sizes, because good kernels land on the same spot.
    svg += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="none" stroke="{}" stroke-width="2"/>)",
        x(intensity), y(std::log10(rate->tflops)), 3 + 3 * kernel, kColours.at(kernel));
  }
  return svg + frame(x, "Roofline: TFLOP/s at the largest size", "flops per byte needed");
}

bool has_roof(const Sweep& sweep) { return sweep.peak_gb_per_s > 0 && sweep.peak_fp32_tflops > 0; }

std::string legend(const Sweep& sweep) {
  std::string svg;
  for (size_t kernel = 0; kernel < sweep.kernels.size(); ++kernel) {
    const double x = 64 + 160 * static_cast<double>(kernel);
    svg += kernel_stroke(point(x, 54) + point(x + 30, 54), kernel) +
           label(x + 38, 58, sweep.kernels[kernel], "start");
  }
  return svg;
}

}  // namespace

std::string sweep_svg(const Sweep& sweep) {
  const std::string title = fmt::format("{} on {}", sweep.lesson, sweep.gpu);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 970 450" width="970" height="450" )"
      R"(role="img" font-family="sans-serif" font-size="12" fill="{}">)"
      "\n"
      R"(<rect width="970" height="450" fill="#fff"/>)"
      "\n{}{}{}{}</svg>\n",
      kInk, label(64, 30, title, "start", R"(font-size="16" font-weight="600")"), legend(sweep),
      SizePanel(sweep, 64, 560).svg(), has_roof(sweep) ? roofline(sweep) : "");
}

std::string sweep_figure_html(const Sweep& sweep) {
  std::string keys;
  for (size_t kernel = 0; kernel < sweep.kernels.size(); ++kernel) {
    keys += element("span", "",
                    fmt::format(R"(<svg width="30" height="6" aria-hidden="true">{}</svg>{})",
                                kernel_stroke(point(0, 3) + point(30, 3), kernel),
                                escape_html(sweep.kernels[kernel])));
  }
  const auto panel = [](int left, std::string_view name, const std::string& svg) {
    return fmt::format(
        R"(<svg viewBox="{} 70 372 376" role="img" aria-label="{}" font-size="12">{}</svg>)", left,
        name, svg);
  };
  return element("div", "card chart",
                 element("h3", "", escape_html(fmt::format("{} on {}", sweep.lesson, sweep.gpu))) +
                     element("p", "legend", keys) +
                     element("div", "columns",
                             panel(0, "The rate at each size", SizePanel(sweep, 46, 366).svg()) +
                                 (has_roof(sweep) ? panel(592, "Roofline", roofline(sweep)) : "")));
}

}  // namespace warpschool::report
