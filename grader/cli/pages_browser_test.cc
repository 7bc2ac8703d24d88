#include "report/json.h"
#include "results/sweep.h"
#include "support/text.h"
#include "testing/browser.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using testing::has_text;
using testing::ScratchCourse;

constexpr const char* kKernel = "exercises/01-fill/kernel.cu";

constexpr const char* kHelpers = R"js(
  const texts = (page, selector) => [...page.querySelectorAll(selector)].map((each) => each.textContent);
  const press = (page, label) => [...page.querySelectorAll("button")].find((each) => each.textContent.includes(label)).click();
  const overflow = (page) => page.documentElement.scrollWidth - page.documentElement.clientWidth;
)js";

// The script returns an array.
std::vector<std::string> observe(const fs::path& folder, const std::string& script) {
  return support::split_lines(testing::run_in_browser(
      folder,
      std::string(kHelpers) + "return (await (async () => {" + script + "})()).join('\\n');"));
}

std::string lines_of(const std::vector<std::string>& lines) { return support::join(lines, "\n"); }

}  // namespace

TEST_CASE("a report draws the masked tail, the overrun, sectors and banks") {
  const ScratchCourse course({"01-fill"});
  course.edit(kKernel, "______", "blockIdx.x * blockDim.x + threadIdx.x");
  results::Sweep sweep{.lesson = "01-fill", .kernels = {"yours"}, .gpu = "Test card"};
  for (const uint64_t n : {1024, 2048}) {
    sweep.rows.push_back({.elements = n, .bytes = 4, .rates = {results::Rate{.gb_per_s = 5}}});
  }
  course.write(".grader/bench/01-fill.json", report::sweep_to_json(sweep));
  REQUIRE(course.run("grader report 01 --backend sim --output clean.html").exit_code == 0);
  course.edit(kKernel, "if (offset < n)", "");
  REQUIRE(course.run("grader report 01 --backend sim --output overrun.html").exit_code == 0);
  course.edit(kKernel, "out[offset] = value;",
              "__shared__ float tile[1024];\ntile[threadIdx.x * 4] = value;\n__syncthreads();\n"
              "if (offset < n) out[offset] = tile[(255 - threadIdx.x) * 4];");
  REQUIRE(course.run("grader report 01 --backend sim --practice --output banks.html").exit_code ==
          0);

  CHECK(
      lines_of(observe(course.root(), R"js(
    let page = await open("clean.html", 360);
    const seen = [overflow(page), ...texts(page, ".dial b, .caption, #L12 .chip")];
    seen.push(page.querySelectorAll(".block")[1].querySelector(".cell:nth-child(16)").title);
    seen.push(texts(page, ".pair").find((pair) => pair.includes("st.global")).includes("out[offset]"));
    seen.push(texts(page, ".chart text")[0]);
    page.querySelectorAll(".block")[1].querySelector(".warp").click();
    seen.push(...texts(page, ".request .caption"));

    page = await open("overrun.html", 360);
    seen.push(overflow(page), texts(page, ".caption")[1], ...texts(page, "#L12 + .finding b"));

    page = await open("banks.html", 360);
    press(page, "store to shared");
    return [...seen, overflow(page), ...texts(page, ".request .caption")];)js")) ==
      "0\n3\n313 store requests, 3.99 sectors each\n"
      "256 of 256 threads take part.\n"
      "16 of 256 threads take part, 240 masked.\n"
      "4 sectors of 32 bytes for the 128 bytes asked: 100% of what moves is used.\n"
      "thread 15: out[9999]\ntrue\n01-fill on Test card\n"
      "2 sectors of 32 bytes for the 64 bytes asked: 100% of what moves is used.\n"
      "0\n256 of 256 threads take part, 240 outside the array.\n"
      "store past the end of out (10000 floats)\n"
      "0\n4 passes. Each of the 32 banks serves one word a pass, and the busiest is asked for 4.");
}

TEST_CASE("a student's text stays text in a report, which needs no other file") {
  const ScratchCourse course({"01-fill"});
  const std::string markup = "</script></pre><img src=x id=injected>";
  course.edit(kKernel, "______", "0 /* " + markup + " */; if (blockIdx.x + threadIdx.x == 0) puts");
  course.edit(kKernel, "puts", "printf(\"" + markup + std::string(200, 'x') + "\")");
  course.write(kKernel, "#include <cstdio>\n" + course.read(kKernel));
  course.run("grader report 01 --backend sim --practice --output printed.html");
  course.write("exercises/01-fill/answers.toml",
               "student = '" + markup + "'\n[q1]\nanswer = '" + markup + "'\n");
  course.run("grader report 01 --backend sim --output answered.html");
  CHECK(lines_of(observe(course.root(), R"js(
    const seen = [];
    for (const [name, places] of [["printed", ".source .line, .output"], ["answered", ".summary, .rubric"]]) {
      const page = await open(`${name}.html`, 360);
      seen.push([page.querySelectorAll("#injected, [src], link:not([rel=icon])").length, overflow(page),
                 texts(page, places).filter((text) => text.includes("<img src=x")).length]);
    }
    return seen;)js")) == "0,0,2\n0,0,2");
}

TEST_CASE("every page of the book fits a phone, its links lead somewhere, and it can go dark") {
  const support::ScratchFolder site;
  REQUIRE(testing::run_shell(
              "grader book --output . --course " + support::shell_word(testing::source_dir()),
              site.path())
              .exit_code == 0);
  CHECK(lines_of(observe(site.path(), R"js(
    const faults = [], anchors = new Map([[new URL("index.html", location).href, new Set()]]), ids = new Map();
    for (const url of anchors.keys()) {
      const page = await open(url, 360);
      if (!page?.querySelector("main h1")) { faults.push(`no page ${url}`); continue; }
      if (overflow(page) > 0) faults.push(`too wide ${url}`);
      ids.set(url, [...page.querySelectorAll("[id]")].map((each) => each.id));
      for (const link of page.querySelectorAll("a[href]")) {
        const [target, anchor] = link.href.split("#");
        if (link.protocol !== "file:" || !target.endsWith(".html")) continue;
        if (!anchors.has(target)) anchors.set(target, new Set());
        if (anchor) anchors.get(target).add(decodeURIComponent(anchor));
      }
    }
    for (const [url, wanted] of anchors) {
      for (const anchor of wanted) if (!ids.get(url)?.includes(anchor)) faults.push(`no ${url}#${anchor}`);
    }
    const coloursPython = texts(await open("lessons/11-autotune/index.html"), "pre .keyword").includes("def");
    const page = await open("lessons/01-fill/index.html");
    const paper = () => page.defaultView.getComputedStyle(page.body).backgroundColor;
    const before = paper();
    page.getElementById("theme").click();
    return [...faults, anchors.size > 5, paper() !== before, coloursPython,
            page.querySelector(".next").href.endsWith("02-vector-add/index.html")];)js")) ==
        "true\ntrue\ntrue\ntrue");
}

TEST_CASE("the explorer counts programs, masks and loads") {
  const ScratchCourse course({"01-fill"});
  REQUIRE(course.run("grader book").exit_code == 0);
  const std::vector<std::string> seen = observe(course.root(), R"js(
    const page = await open(".grader/book/explorer.html", 360), form = page.forms[0];
    const set = (values) => {
      for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
      form.dispatchEvent(new Event("input"));
      return [...texts(page, ".figures b"), page.querySelectorAll(".tile .masked").length, overflow(page)];
    };
    return [set({n: 10000, blockSize: 256, warps: 8}), set({n: 98432, blockSize: 1024, warps: 4}),
            texts(page, "#by-warps td:nth-child(4)"), set({n: 2147483647, elementBytes: 2, warps: 1}),
            set({n: 1, blockSize: 32, warps: 2}), texts(page, ".callout"), set({n: 0}), texts(page, ".callout")];)js");
  INFO(lines_of(seen));
  REQUIRE(seen.size() == 8);
  CHECK(seen[0] == "40,240,1,1 × 4 B,240,0");
  CHECK(seen[1] == "97,896,8,2 × 16 B,896,0");
  CHECK(seen[2] == "8 × 16 B,4 × 16 B,2 × 16 B,1 × 16 B,1 × 8 B,1 × 4 B");
  CHECK(seen[3] == "2097152,1,32,4 × 16 B,1,0");
  CHECK(seen[4] == "1,31,1,1 × 2 B,31,0");
  CHECK_THAT(seen[5], has_text("32 threads of each program have no element"));
  CHECK_THAT(seen[7], has_text("n must be a whole number"));
}

}  // namespace warpschool::cli
