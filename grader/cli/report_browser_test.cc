#include "support/text.h"
#include "testing/browser.h"
#include "testing/catch.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using testing::ScratchCourse;

constexpr const char* kKernel = "exercises/01-fill/kernel.cu";

// Lines are found by their code, and their numbers are shown as "N", so that lessons may change.
constexpr const char* kHelpers = R"js(
  const lineWith = (page, code) => [...page.querySelectorAll(".line")].find((row) => row.children[1].textContent.includes(code));
  const said = (page, selector) => texts(page, selector).join(" | ").replace(/line \d+/g, "line N: ");
  const chosenCode = (page) => page.querySelector(".line.chosen > code").textContent.trim();
  const cell = (page, thread) => page.querySelector(`.inspector [data-thread="${thread}"]`);
  const button = (page, label) => [...page.querySelectorAll("button")].find((each) => each.textContent.includes(label));
  const misfits = (page) => overflow(page) + unsignedScrollers(page).length;
)js";

std::string seen_in(const ScratchCourse& course, const std::string& script) {
  return support::join(testing::observe(course.root(), kHelpers + script), "\n");
}

void report(const ScratchCourse& course, const std::string& words, const std::string& page) {
  const testing::ShellResult result =
      course.run("grader report " + words + " --backend sim --output " + page);
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
}

// The lesson's solution, with one mistake.
void report_mistake(const ScratchCourse& course, const std::string& lesson, const std::string& from,
                    const std::string& to, const std::string& page) {
  course.write("mine.cu", course.read("solutions/" + lesson + "/kernel.cu"));
  course.edit("mine.cu", from, to);
  report(course, lesson + " --file mine.cu", page);
}

}  // namespace

TEST_CASE(
    "a deleted mask opens first, its figures agree, and a thread can be chosen in three ways") {
  const ScratchCourse course({"01-fill"});
  course.edit(kKernel, "______", "blockIdx.x * blockDim.x + threadIdx.x");
  course.edit(kKernel, "if (offset < n)", "");
  report(course, "01", "page.html");
  CHECK(seen_in(course, R"js(
    let page = await open("page.html", 1280);
    const seen = [page.querySelector("section").id, inView(page.querySelector(".finding[open] .threads")),
                  said(page, ".figure .tally span"), page.querySelectorAll(".figure .lanes .outside").length,
                  said(page, ".figure .tally .caption"),
                  Math.round(page.querySelector(".reach .fine").offsetWidth / page.querySelector(".reach").offsetWidth * 256),
                  said(page, ".line.chosen .remarks .chip")];
    await click(page.querySelector(".figure [data-thread='15']"));
    seen.push(inView(cell(page, 15)), said(page, ".trail b, .trail li"));
    await keys("ArrowRight", "ArrowDown");
    seen.push(said(page, ".trail b, .trail li"), page.activeElement.className);
    await click(button(page, "the first"));
    seen.push(said(page, ".inspector .tally span, .cost"));

    page = await open("page.html", 360);
    await tap(cell(page, 200));
    seen.push(said(page, ".followed"));
    await tap(page.querySelector("[aria-label='Next thread']"));
    return [...seen, said(page, ".trail b"), misfits(page)];)js") == R"(findings
true
16 threads inside the array | 240 threads outside the array
240
The array is out[0..9999]. This block asks for out[9984..10239].
16
320 store requests, 4 sectors each | thread 16 stores to out[10000], outside the array
true
block 39, thread 15 | line N: stores to out[9999]
block 39, thread 48 | line N: stores to out[10032], outside the array
threads
256 threads taking part | 4 sectors of 32 bytes for the 128 bytes asked: 100% is used.
thread 200 stores to out[10184], outside the array
block 39, thread 201
0)");
}

TEST_CASE("a picture claims no buffer for a null pointer, and no cost for shared atomics") {
  const ScratchCourse course({"01-fill"});
  course.edit(kKernel, "______", R"(threadIdx.x;
    __shared__ int count;
    atomicAdd(&count, offset);
    reinterpret_cast<char*>(size_t(n / 1000000))[offset] = static_cast<char>(count))");
  report(course, "01 --practice --param n=256", "page.html");
  CHECK(seen_in(course, R"js(
    const page = await open("page.html", 1280);
    await click(lineWith(page, "reinterpret_cast").querySelector("button"));
    await click(button(page, "invalid address"));
    await click(cell(page, 17));
    const seen = [said(page, ".inspector .tally span, .trail [aria-current=true], .inspector .cost")];
    await click(lineWith(page, "atomicAdd").querySelector("button"));
    return [...seen, said(page, ".inspector .cost")];)js") ==
        R"(256 threads with a bad address | line N: stores to address 0x11
Each of the 32 banks serves one word at a time, and the busiest is asked for 1. Atomics on one word run one after another.)");
}

TEST_CASE("a race is drawn, and its threads have the same names in the pictures") {
  const ScratchCourse course({"13-transpose"});
  report_mistake(course, "13-transpose", "__syncthreads();", ";", "race.html");
  report_mistake(course, "13-transpose", "kTile + 1", "kTile", "banks.html");
  CHECK(
      seen_in(course, R"js(
    let page = await open("race.html", 360);
    const seen = [said(page, ".finding[open] .race :is(.side > b, .arrow, .element, .missing)"), misfits(page)];
    for (const link of page.querySelectorAll(".race .quoted")) {
      await click(link);
      seen.push(said(page, ".trail b, .trail [aria-current=true]"), inView(page.querySelector(".line.chosen > code")));
    }
    seen.push(page.querySelectorAll(".trail li").length, page.querySelectorAll(".line:has(.followed)").length);

    page = await open("banks.html", 360);
    return [...seen, said(page, ".finding[open] .cost"), misfits(page)];)js") ==
      R"(block (0, 0), thread (0, 0) | store | tile[264] | No barrier between them: __syncthreads() is missing | block (0, 0), thread (8, 0) | load
0
block (0, 0), thread (0, 0) | line N: stores to tile[0], [264], [528], [792]
true
block (0, 0), thread (8, 0) | line N: loads tile[264], [272], [280], [288]
true
4
2
32 wavefronts. Each of the 32 banks serves one word at a time, and the busiest is asked for 32.
0)");
}

TEST_CASE("a wrong value shows where it came from, and every line that touches memory is drawn") {
  const ScratchCourse course({"17-matmul"});
  report_mistake(course, "17-matmul", "b, k, n,", "b, k, m,", "page.html");
  CHECK(seen_in(course, R"js(
    let page = await open("page.html", 1280);
    const seen = [said(page, ".finding[open] summary b"), said(page, ".trace .eyebrow"),
                  texts(page, ".trace .quoted").some((text) => text.includes("matrix[row * cols + col]")),
                  page.querySelectorAll(".exhibit :is(.good, .bad)").length, chosenCode(page),
                  texts(page, ".trace p").some((text) => text.includes(texts(page, ".trail b")[0])),
                  page.querySelector(".lead").textContent.includes(page.querySelector("option:checked").text.split("with ")[1])];

    // A larger case, in which the tiles are loaded several times before the store.
    const menu = page.querySelector("select");
    menu.value = 1;
    menu.dispatchEvent(new Event("change"));
    const drawn = [];
    for (const row of [...page.querySelectorAll(".line")].filter((each) => each.querySelector(".remarks"))) {
      await click(row.querySelector("button"));
      drawn.push(menu.value === "1" && inView(cell(page, 0)) && page.querySelector(".inspector .lanes :is(.fine, .outside)") !== null);
    }
    seen.push(drawn.length >= 5 && drawn.every(Boolean), chosenCode(page));
    await click(button(page, "the first"));
    await click(cell(page, 1));
    seen.push(texts(page, ".trail li span").map((text) => text.split("[")[0]).join(), page.querySelectorAll(".line:has(.followed)").length);
    await resize(360);
    return [...seen, misfits(page)];)js") == R"(b is read with the wrong row length
Inputs | Store | Result | Why
true
2
c[row * n + col] = sums[i][j];
true
true
true
c[row * n + col] = sums[i][j];
loads a,stores to a_tile,loads b,stores to b_tile,loads a_tile,loads b_tile,stores to c
5
0)");
}

TEST_CASE(
    "each failing kernel of a file has its picture, and a closed finding opens from its line") {
  const ScratchCourse course({"05-debugging"});
  report(course, "05", "page.html");
  CHECK(seen_in(course, R"js(
    const page = await open("page.html", 1280), seen = [page.querySelectorAll(".finding[open]").length];
    for (const kind of ["out-of-bounds", "uninitialized-read", "race"]) {
      const flag = [...page.querySelectorAll(".line a")].find((each) => each.textContent.startsWith(kind));
      await click(flag);
      const card = page.querySelector(flag.hash);
      const isDrawn = inView(card.querySelector(".threads, .race"));
      await click(card.querySelector(".quoted"));
      seen.push([isDrawn, page.querySelector(".ptx h3 code").textContent, inView(cell(page, 0))]);
    }
    return seen;)js") == "1\ntrue,difference,true\ntrue,total,true\ntrue,count_negative,true");
}

TEST_CASE("a solution's page has no marks, and a line and its PTX select each other") {
  const ScratchCourse course({"10-num-warps"});
  report(course, "10 --solution", "page.html");
  CHECK(seen_in(course, R"js(
    const seen = [];
    for (const width of [1280, 360]) {
      const page = await open("page.html", width);
      seen.push(said(page, ".ptx h3") + " beside " + page.querySelector("option:checked").text.split(",")[0]);
      const row = lineWith(page, "out[offset] =");
      await click(row.querySelector("button"));
      const instructions = [...page.querySelectorAll(".instruction code")];
      seen.push([inView(row.children[1]), inView(instructions[0]), instructions.some((each) => each.textContent.startsWith("st.global"))]);
      await click(button(page, "Whole kernel"));
      await click([...page.querySelectorAll(".instruction b")].find((each) => each.textContent.startsWith("st.global.v4")));
      seen.push([chosenCode(page).includes("(out +"), inView(page.querySelector(".line.chosen > code"))]);
      const before = chosenCode(page);
      await keys("ArrowUp");
      seen.push([chosenCode(page) !== before, inView(page.querySelector(".line.chosen > code")), misfits(page)]);
      if (width === 360) continue;
      const asked = [...page.querySelectorAll(".rubric li:has(.answer)")];
      seen.push([/\[(blank|guard|end)/.test(page.body.textContent), page.body.textContent.includes("You answered"),
                 asked.length >= 3, asked.every((each) => each.querySelector(".question").textContent.includes("?")),
                 texts(page, ".answer").some((text) => /^Answer: \([a-z]\) \w/.test(text))]);
    }
    return seen;)js") == R"(PTX of add<4> beside add<4>
true,true,true
true,true
true,true,0
false,false,true,true,true
PTX of add<4> beside add<4>
true,true,true
true,true
true,true,0)");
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
  CHECK(seen_in(course, R"js(
    const seen = [];
    for (const [name, places] of [["printed", ".source .line, .output"], ["answered", ".summary, .rubric"]]) {
      const page = await open(`${name}.html`, 360);
      seen.push([page.querySelectorAll("#injected, [src], link:not([rel=icon])").length, overflow(page),
                 texts(page, places).filter((text) => text.includes("<img src=x")).length]);
    }
    return seen;)js") == "0,0,2\n0,0,2");
}

}  // namespace warpschool::cli
