#include "support/text.h"
#include "testing/browser.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using testing::has_text;
using testing::observe;
using testing::ScratchCourse;

std::string lines_of(const std::vector<std::string>& lines) { return support::join(lines, "\n"); }

}  // namespace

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
      for (const box of unsignedScrollers(page)) faults.push(`no sign on ${box} in ${url}`);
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

TEST_CASE("the keyboard skips to the text, and scrolls what is too wide") {
  const ScratchCourse course({"01-fill"});
  REQUIRE(course.run("grader book").exit_code == 0);
  CHECK(lines_of(observe(course.root(), R"js(
    const page = await open(".grader/book/lessons/01-fill/index.html", 360), seen = [];
    await keys("Tab");
    seen.push(page.activeElement.textContent, inView(page.activeElement));
    await keys("Enter", "Tab");
    seen.push(page.querySelector("main").contains(page.activeElement));
    const code = page.querySelector("pre");
    code.focus();
    seen.push(code.dataset.more);
    await keys("ArrowRight");
    await until(() => code.dataset.more === "left right");
    await resize(1200);
    await until(() => !code.hasAttribute("tabindex"));
    await tap(page.getElementById("theme"));
    await until(() => page.documentElement.style.colorScheme === "dark");
    await follow(() => click(page.querySelector(".brand")));
    await prefer("dark");
    return [...seen, (await back()).title, matchMedia("(prefers-color-scheme: dark)").matches];)js")) ==
        "Skip to the text\ntrue\ntrue\nright\n01: Fill an array · warpschool\ntrue");
}

}  // namespace warpschool::cli
