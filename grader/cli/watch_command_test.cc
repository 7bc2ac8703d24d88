#include <csignal>

#include "report/style.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"
#include "testing/terminal.h"

namespace warpschool::cli {
namespace {

using testing::has_text;
using testing::ScratchCourse;
using testing::Terminal;

constexpr const char* kKernel = "exercises/01-fill/kernel.cu";
constexpr const char* kKeys = "quit";  // The end of the footer.

}  // namespace

TEST_CASE("watch mode leads from the blank to a pass and on to the next lesson") {
  const ScratchCourse course;
  Terminal terminal(course, "NO_COLOR=1 exec grader");
  std::string transcript;
  const auto until = [&](const std::string& text) {
    std::string seen = support::replace_all(terminal.until(text), "\033[H\033[2J", "");
    transcript += seen;
    return seen;
  };
  CHECK_THAT(until(kKeys), has_text("______") && has_text("0 of 2 lessons finished"));
  terminal.type("h");
  CHECK_THAT(until(kKeys), has_text("Hint 1 of 4"));

  course.edit(kKernel, "______", "threadIdx.x");
  CHECK_THAT(until(kKeys), has_text("never written"));
  course.edit(kKernel, "= threadIdx.x", "= blockIdx.x * blockDim.x + threadIdx.x");
  CHECK_THAT(until(kKeys), has_text("The code passes"));

  // An unreadable answer is asked for again, a wrong one explained, and a right half kept.
  terminal.type("a");
  until("Answer (");
  terminal.type("many\n1289\nq\n1417\np\nq\n");
  CHECK_THAT(until("[q1]"), has_text("is not one number") && has_text("Blocks count from 0") &&
                                has_text("Not (p)") && has_text("=> right"));
  terminal.type("c f e a\n480\ns\nc\np\n");
  CHECK_THAT(until(kKeys), has_text("10/10, passed") && has_text("1 of 2 lessons finished") &&
                               has_text("Press n for 02-vector-add"));
  terminal.type("n");
  CHECK_THAT(until(kKeys), has_text("exercises/02-vector-add/kernel.cu"));
  terminal.type("l");
  CHECK_THAT(until(kKeys), has_text("passed 10/10"));
  terminal.type("q");
  CHECK(terminal.exit_code() == 0);
  CHECK(terminal.reads_lines());
  CHECK_THAT(transcript, !has_text("\033"));

  Terminal later(course, "exec grader");
  const std::string screen = later.until(kKeys);
  CHECK_THAT(screen, has_text("02-vector-add:") && has_text("\033[1;32m#"));
  const std::string drawn = screen.substr(screen.find("\033[2J") + 4);
  for (const std::string& line : support::split_lines(support::replace_all(drawn, "\r", ""))) {
    INFO(line);
    CHECK(report::display_width(line) <= report::kTerminalWidth);
  }
}

TEST_CASE("watch mode gives the terminal back on any signal") {
  const ScratchCourse course({"01-fill"});
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGABRT}) {
    Terminal terminal(course, "ulimit -c 0; exec grader");
    terminal.until(kKeys);
    CHECK_FALSE(terminal.reads_lines());
    terminal.signal(number);
    CHECK(terminal.exit_code() == 128 + number);
    CHECK(terminal.reads_lines());
  }
}

TEST_CASE("watch mode gives the terminal back while it is suspended") {
  const ScratchCourse course({"01-fill"});
  Terminal terminal(course, "set -m; grader; echo suspended; read -r; fg");
  terminal.until(kKeys);
  terminal.type("\032");
  terminal.until("suspended");
  CHECK(terminal.reads_lines());
  terminal.type("\n");
  terminal.until(kKeys);
  CHECK_FALSE(terminal.reads_lines());
  terminal.type("q");
  CHECK(terminal.exit_code() == 0);
}

TEST_CASE("watch mode outlives a missing file, pages the text, and takes no arrow for a key") {
  const ScratchCourse course({"01-fill"});
  Terminal terminal(course, "PAGER=\"sed 's/^/paged:/'\" exec grader watch 1");
  terminal.until(kKeys);
  terminal.type("t");
  CHECK_THAT(terminal.until(kKeys), has_text("paged:"));
  const std::string starter = course.read(kKernel);
  terminal.type("\033[A");
  fs::remove(course.root() / kKernel);
  CHECK_THAT(terminal.until(kKeys), has_text("there is no file"));
  course.write(kKernel, starter);
  CHECK_THAT(terminal.until(kKeys), has_text("______"));
}

TEST_CASE("on a short screen, watch mode shows the first finding and counts the others") {
  const ScratchCourse course;
  Terminal terminal(course, "exec grader watch 02");
  CHECK_THAT(terminal.until(kKeys),
             has_text("`mask`") && !has_text("`blocks`") && has_text("did not fit"));
  terminal.type("g");
  terminal.until("Timing needs a GPU");
}

TEST_CASE("without a terminal, no arguments means one check of the current lesson") {
  const testing::ShellResult result = ScratchCourse().run("cd exercises && grader");
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.out, has_text("01-fill: Fill an array") && !has_text("\033"));
}

}  // namespace warpschool::cli
