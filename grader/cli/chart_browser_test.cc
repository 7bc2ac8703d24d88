#include "report/run_page.h"
#include "support/text.h"
#include "testing/browser.h"
#include "testing/catch.h"

namespace warpschool::cli {
namespace {

// The timings are made up: one kernel runs at half the peak, and the other at the peak.
results::Sweep made_up_sweep() {
  results::Sweep sweep{.lesson = "02-vector-add",
                       .kernels = {"yours", "solution"},
                       .gpu = "a <made-up> GPU",
                       .peak_gb_per_s = 1000,
                       .peak_fp32_tflops = 20};
  for (int power = 10; power <= 28; ++power) {
    const uint64_t n = uint64_t{1} << power;
    results::SweepRow row{.elements = n,
                          .bytes = 12.0 * static_cast<double>(n),
                          .flops = static_cast<double>(n),
                          .launch_bound = power < 12,
                          .fits_l2 = power < 13};
    for (const double rate : {500, 1000}) {
      const double ms = row.bytes / rate / 1e6;
      row.rates.emplace_back(results::Rate{{ms, ms, ms, 9}, rate, rate / 1000, rate / 12000});
    }
    sweep.rows.push_back(row);
  }
  sweep.rows.front().rates.front().reset();  // Its output was wrong there.
  return sweep;
}

}  // namespace

TEST_CASE("the speed chart is to scale, and can be read on a phone and in the dark") {
  const support::ScratchFolder folder;
  support::write_file(folder.path() / "page.html",
                      report::run_page_html({.sweep = made_up_sweep()}));
  CHECK(support::join(testing::observe(folder.path(), R"js(
    const page = await open("page.html", 360), all = (selector) => [...page.querySelectorAll(`.chart ${selector}`)];
    const box = (each) => each.getBoundingClientRect(), middle = (each) => (box(each).top + box(each).bottom) / 2;
    const [sizes, roofline] = all(".columns > svg"), [yours, solution] = sizes.querySelectorAll("g");
    const zero = box(sizes.querySelector(".axis")).bottom, peak = middle(sizes.querySelector(".ink"));
    const share = (series) => ((zero - middle(series.lastChild)) / (zero - peak)).toFixed(1);
    const labels = all("text"), meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const isCut = (label) => box(label).left < box(label.closest("svg")).left || box(label).right > box(label.closest("svg")).right;
    const seen = [texts(page, ".chart h3, .chart .legend span").map((text) => text.trim()), [share(yours), share(solution)],
                  [yours, solution, roofline].map((each) => each.querySelectorAll("circle").length),
                  labels.filter((a) => isCut(a) || labels.some((b) => a !== b && meet(box(a), box(b)))).map((each) => each.textContent),
                  [overflow(page), box(roofline).top >= box(sizes).bottom, box(sizes).width / 372 * 12 > 9]];
    await prefer("dark");
    const style = (each) => page.defaultView.getComputedStyle(each);
    await resize(1280);
    return [...seen, [style(labels[0]).fill === style(page.body).color, box(roofline).top === box(sizes).top]];)js"),
                      "\n") == R"(02-vector-add on a <made-up> GPU,yours,solution
0.5,1.0
18,19,2

0,true,true
true,true)");
}

}  // namespace warpschool::cli
