#include "teaching/classroom/output.h"
#include "testing/browser.h"
#include "testing/catch.h"
#include "testing/classes/paper_class.h"

namespace warpschool::classes {

TEST_CASE("the overview of 500 students can be searched, filtered and sorted, on a phone too") {
  PaperClass paper;
  for (int i = 0; i < 500; ++i)
    paper.add("s" + std::to_string(1000 + i), "", i % 9, i % 10 == 0 ? "Because." : "");
  paper.work(7).late = true;
  paper.mark({"s1300", "01", "", "10"});
  classroom::write_output(paper.folder, paper.record);
  CHECK(testing::run_in_browser(paper.folder.root(), R"(
    const page = await open("overview.html", 360);
    const shown = () => [...page.querySelectorAll(".students tbody tr:not([hidden]) a")];
    const press = (text) => [...page.querySelectorAll("button")].find((each) => each.textContent.startsWith(text)).click();
    const seen = [shown().length, page.documentElement.scrollWidth <= 360, page.body.scrollHeight < 3000];
    press("incomplete");
    seen.push(shown().length);
    press("late");
    seen.push(shown()[0].textContent);
    press("all");
    press("01-fill");
    press("01-fill");
    seen.push(shown()[0].textContent);
    const search = page.querySelector("input");
    search.value = "S123";
    search.dispatchEvent(new Event("input"));
    seen.push(shown().length);
    const feedback = await open(shown().find((link) => link.textContent === "s1234").href, 360);
    return [...seen, feedback.querySelector("h1").textContent, feedback.documentElement.scrollWidth <= 360].join(" ");
  )") == "500 true true 49 s1007 s1300 10 s1234 true");
}

TEST_CASE("a large class's histogram counts every student, and its list works by keyboard") {
  PaperClass paper;
  for (int i = 0; i < 300; ++i) paper.add("s" + std::to_string(1000 + i), "", i % 3 == 0 ? 8 : 2);
  classroom::write_output(paper.folder, paper.record);
  CHECK(testing::run_in_browser(paper.folder.root(), R"(
    const page = await open("overview.html", 1280);
    const bars = [...page.querySelectorAll(".histogram div")].filter((bar) => bar.firstChild.textContent);
    const heights = bars.map((bar) => bar.querySelector("i").getBoundingClientRect().height);
    const seen = [bars.map((bar) => `${bar.firstChild.textContent}x${bar.lastChild.textContent}`), Math.round(heights[0] / heights[1])];
    await click(page.querySelector("input"));
    await type("s1299");
    while (page.activeElement.localName !== "a") await keys("Tab");
    seen.push(page.activeElement.textContent, inView(page.activeElement));
    await resize(360);
    seen.push(overflow(page), unsignedScrollers(page).length);
    await follow(() => page.activeElement.click());
    const again = await back(), rows = [...again.querySelector(".students tbody").rows].filter((row) => !row.hidden);
    return [...seen, rows.length === (again.querySelector("input").value ? 1 : 300)].join(" ");
  )") == "200x2,100x8 2 s1299 true 0 0 true");
}

}  // namespace warpschool::classes
