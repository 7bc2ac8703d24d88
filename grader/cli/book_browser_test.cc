#include "support/text.h"
#include "testing/browser.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"
#include "testing/shell.h"

namespace warpschool::cli {
namespace {

// Runs the script on the course's own book. It gives a line for each expect(what, seen, wanted)
// that fails, and then "done".
std::string faults_in_book(const std::string& script) {
  testing::skip_if_withheld("lessons/23-wgmma");
  const support::ScratchFolder site;
  const std::string course = support::shell_word(testing::source_dir());
  REQUIRE(testing::run_shell("grader book --output . --course " + course, site.path()).exit_code ==
          0);
  return testing::run_in_browser(site.path(), R"js(
    const faults = [];
    const expect = (what, seen, wanted = true) => {
      if (`${seen}` !== `${wanted}`) faults.push(`${what}: "${seen}", not "${wanted}"`);
    };)js" + script + R"js(
    return [...faults, "done"].join("\n");)js");
}

constexpr const char* kEveryPage = R"js(
  // In pixels on the screen.
  async function smallestTextIn(image) {
    const host = document.body.appendChild(document.createElement("div"));
    host.style.position = "fixed";  // Or a scroll bar would make the page under test narrower.
    host.attachShadow({mode: "open"}).innerHTML = await (await fetch(image.src)).text();
    host.shadowRoot.querySelector("svg").style = `width: ${image.width}px; height: auto`;
    const sizes = [...host.shadowRoot.querySelectorAll("text, tspan")].map((text) =>
      parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b));
    host.remove();
    return Math.min(...sizes);
  }

  const anchors = new Map([[new URL("index.html", location).href, new Set()]]), ids = new Map();
  let longest = {length: 0}, coloursPython = false;
  for (const url of anchors.keys()) {
    const page = await open(url, 360, 200);
    if (!page?.querySelector("main h1")) { expect(`a page at ${url}`, false); continue; }
    expect(`overflow of ${url}`, overflow(page), 0);
    expect(`scrolls with no sign in ${url}`, unsignedScrollers(page), []);
    if (/lessons\/(\d|lab-)[^/]*\/index/.test(url)) {
      const figures = [...page.querySelectorAll("figure img[src$='.svg']")];
      expect(`a figure in ${url}`, figures.length > 0);
      expect(`text forms in ${url}`, texts(page, "main > p").filter((text) => text.startsWith("As text")), []);
      for (const image of figures) {
        const size = await smallestTextIn(image);
        expect(`text of ${size} px in ${image.src} can be read`, size >= 9.5);
      }
    }
    for (const {length} of texts(page, ".source-file code > span")) if (length > longest.length) longest = {length, url};
    coloursPython ||= texts(page, ".prose pre .keyword").includes("def");
    ids.set(url, [...page.querySelectorAll("[id]")].map((each) => each.id));
    for (const link of page.querySelectorAll("a[href]")) {
      const [target, anchor] = link.href.split("#");
      if (link.protocol !== "file:" || !target.endsWith(".html")) continue;
      const place = target.split("?")[0];
      if (!anchors.has(place)) anchors.set(place, new Set());
      if (anchor) anchors.get(place).add(decodeURIComponent(anchor));
    }
  }
  for (const [url, wanted] of anchors) {
    for (const anchor of wanted) expect(`${url}#${anchor} exists`, ids.get(url)?.includes(anchor));
  }
  expect("Python is coloured", coloursPython);
  expect("the links reach every lesson", anchors.size > 33);

  const source = (await open(longest.url)).querySelector("pre");
  for (const width of [1280, 920]) {
    await resize(width);
    expect(`hidden of ${longest.url} at ${width}`, source.scrollWidth - source.clientWidth, 0);
  })js";

constexpr const char* kReading = R"js(
  let page = await open("lessons/22-tma/index.html", 1280, 600);
  const current = () => page.querySelector(".contents [aria-current=page]");
  expect("the sidebar shows the lesson", inView(current()));
  expect("the page's own scroll", page.defaultView.scrollY, 0);
  const section = page.querySelectorAll(".sections a")[1];
  await click(section);
  await until(() => section.ariaCurrent === "location");

  const isDark = async () => [await brightnessOf(page.querySelector("figure img")), await brightnessOf(page.querySelector(".top"))]
    .map((brightness) => brightness < 100);
  expect("figure and page by day", await isDark(), [false, false]);
  await prefer("dark");
  expect("figure and page on a dark system", await isDark(), [true, true]);
  await click(page.getElementById("theme"));
  expect("figure and page after the button", await isDark(), [false, false]);

  await resize(360, 600);
  await tap(page.querySelector(".contents summary"));
  await until(() => inView(current()));

  page = await open("lessons/01-fill/index.html", 360);
  await keys("Tab");
  expect("the first stop", [page.activeElement.textContent, inView(page.activeElement)], "Skip to the text,true");
  await keys("Enter", "Tab");
  expect("the skip link leads into the text", page.querySelector("main").contains(page.activeElement));
  const code = page.querySelector("pre[data-more=right]");
  code.focus();
  await keys("ArrowRight");
  await until(() => code.dataset.more.includes("left"));

  const term = page.querySelector("main a[href$='#warp']"), tip = page.querySelector("[role=tooltip]");
  term.focus();
  expect("a term's definition", [inView(tip), /^Warp\. .*32 threads/.test(tip.textContent), overflow(page)], [true, true, 0]);
  await keys("Escape");
  expect("Escape hides it", tip.hidden);
  await resize(1280);
  await until(() => !code.hasAttribute("tabindex"));
  await hover(term);
  expect("the pointer shows it", inView(tip));
  expect("the next lesson", page.querySelector(".next").href.endsWith("02-vector-add/index.html"));
  page = await follow(() => click(term));
  const entry = page.querySelector("h2:has(:target)");
  expect("the glossary's entry", [entry.textContent, inView(entry), current().textContent], "Warp,true,Glossary");)js";

constexpr const char* kSearch = R"js(
  await keys("/");
  await type("__syncthreads()");
  page = await follow(() => keys("Enter"));
  const status = () => page.querySelector("[role=status]").textContent;
  const results = () => [...page.querySelectorAll("#search-results li")];
  expect("each result shows the name", [results().length > 3, results().every((each) => texts(each, "mark").includes("__syncthreads"))], [true, true]);
  expect("its definition and its lesson lead", texts(page, "#search-results small").slice(0, 2).sort(), "13: Transpose ,Glossary ");
  const before = [status(), ...texts(page, "#search-results a")];
  const place = results().findIndex((each) => each.querySelector("a[href^=lessons][href*='#']"));
  await keys(...Array(place + 2).fill("ArrowDown"), "ArrowUp");
  const heading = page.activeElement.textContent;
  page = await follow(() => keys("Enter"));
  expect("the result's section", heading.endsWith(page.querySelector(":target").parentElement.textContent));
  const [word] = page.defaultView.CSS.highlights.get("found");
  const {top, bottom} = word.getBoundingClientRect();
  expect("the word is marked, on the screen", [word, top > 0 && bottom <= innerHeight], "__syncthreads,true");
  page = await back();
  expect("the results after Back", [status(), ...texts(page, "#search-results a")], before);

  // A page on file:// has neither.
  page.defaultView.fetch = page.defaultView.XMLHttpRequest = undefined;
  const first = async (query) => {
    page.querySelector("main input").select();
    await type(query);
    return results()[0]?.querySelector("a").textContent;
  };
  expect("a term", await first("What is a warp?"), "Glossary Warp");
  expect("two words, plural", await first("bank-conflicts"), "Glossary Bank conflict");
  expect("another form", await first("coalesced"), "Glossary Coalescing");
  expect("then its lesson", results().slice(1, 3).some((each) => each.querySelector("a[href*='07-coalescing']")));
  expect("a slip", [await first("ocupancy"), status().includes("“occupancy”")], "Glossary Occupancy,true");
  expect("a lesson by its number", await first("lesson 7"), "07: Coalescing");
  expect("one word of two", [await first("occupancy zzzz"), status().startsWith("0 results with every word")], "Glossary Occupancy,true");
  await first("tl.arange");
  expect("a name with a dot", texts(results()[0], "mark")[0], "tl.arange");
  expect("a file", await first("fill.cu"), "fill.cu");
  await first("<<<");
  expect("only punctuation", results().length > 0);
  await first("<img/src=x>[*zzzz\\");
  expect("nothing", [results().length, page.images.length, status().startsWith("No results for “<img")], [0, 0, true]);
  await first("thread");
  await click(page.getElementById("search-more"));
  expect("more", [results().length, results()[20].contains(page.activeElement)], [40, true]);
  await resize(360);
  expect("overflow of the results", overflow(page), 0);)js";

constexpr const char* kExplorer = R"js(
  page = await open("explorer.html", 360);
  const set = (values) => {
    for (const [name, value] of Object.entries(values)) page.getElementById("controls").elements[name].value = value;
    page.getElementById("controls").dispatchEvent(new Event("input"));
    return [...texts(page, ".figures b"), page.querySelectorAll(".tile .masked").length, overflow(page)];
  };
  expect("the table to predict is closed", page.querySelector("#by-warps").checkVisibility(), false);
  expect("a tail", set({n: 10000, blockSize: 256, warps: 8}), "40,240,1,1 × 4 B,240,0");
  expect("wide loads", set({n: 98432, blockSize: 1024, warps: 4}), "97,896,8,2 × 16 B,896,0");
  expect("by warps", texts(page, "#by-warps td:nth-child(4)"), "8 × 16 B,4 × 16 B,2 × 16 B,1 × 16 B,1 × 8 B,1 × 4 B");
  page.querySelector("[type=range]").focus();
  await keys("ArrowRight");
  expect("a thread by keyboard", texts(page, ".readout"), "Thread 1 (warp 0, lane 1) loads offsets 98308 to 98311.");
  expect("the largest", set({n: 2147483647, elementBytes: 2, warps: 1}), "2097152,1,32,4 × 16 B,1,0");
  set({n: 31, blockSize: 32, warps: 1});
  expect("one of each", texts(page, ".figures .card"),
    "1 program of 32 threads,1 masked element in the last tile,1 element for each thread,1 × 2 B load by each thread, for each input");
  set({n: 1, warps: 2});
  expect("one element", texts(page, ".callout, .inside, .readout"),
    "32 threads of each program have no element of their own.,1 element inside the array, 31 masked.,Thread 0 (warp 0, lane 0) loads offset 0.");
  set({n: 0, blockSize: 256});
  expect("a bad n", [texts(page, ".callout"), page.querySelector(".tile").checkVisibility()],
    "n must be a whole number from 1 to 2147483647.,false");

  page.querySelector("[name=n]").select();
  await type("257");
  await follow(() => click(page.querySelector(".brand")));
  page = await back();
  expect("after Back", [...new FormData(page.getElementById("controls")).values(), texts(page, ".figures .card")[0]],
    "257,256,2,2,2 programs of 64 threads");)js";

}  // namespace

TEST_CASE("every page of the book fits a phone, with figures that can be read and sound links") {
  const std::string faults = faults_in_book(kEveryPage);
  CHECK(faults == "done");
}

// One test, because starting a browser costs more than any of its parts.
TEST_CASE("a reader finds the way through the book: sidebar, keys, glossary, search and explorer") {
  const std::string faults = faults_in_book(std::string(kReading) + kSearch + kExplorer);
  CHECK(faults == "done");
}

}  // namespace warpschool::cli
