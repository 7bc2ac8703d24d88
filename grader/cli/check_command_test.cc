#include <algorithm>

#include "report/wording.h"
#include "results/scorecard.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scoped.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using results::FindingKind;
using results::Scorecard;
using results::Status;
using testing::has_text;
using testing::ScratchCourse;
using testing::ShellResult;

constexpr const char* kKernel = "exercises/01-fill/kernel.cu";
constexpr const char* kAnswers = "exercises/01-fill/answers.toml";
constexpr const char* kOffset = "blockIdx.x * blockDim.x + threadIdx.x";
constexpr const char* kRightAnswers =
    "[explain]\nanswer = 1,417\nbecause = Q\n[q1]\nanswer = c f e a\n"
    "[q2]\nanswer = 480 bytes\nbecause = s\n[q3]\nanswer = c\nbecause = p\n";

Scorecard check(const ScratchCourse& course, const std::string& arguments = "01") {
  const ShellResult result = course.run("grader check --backend sim --json " + arguments);
  INFO(result.err);
  REQUIRE_FALSE(result.out.empty());
  return results::scorecard_from_json(result.out);
}

void solve(const ScratchCourse& course) {
  course.edit(kKernel, "______", kOffset);
  course.write(kAnswers, kRightAnswers);
}

// Lesson 02's last blank is in host code, where a student can do anything.
Scorecard check_with_host_code(const std::string& code) {
  const ScratchCourse course;
  course.edit("solutions/02-vector-add/kernel.cu", "(n + kThreads - 1) / kThreads",
              "1; int say(const char*) asm(\"puts\"); " + code);
  return check(course, "02 --solution");
}

// Lesson 02 with lines that only the unoptimised build has, at the end of its kernel.
Scorecard check_with_debug_code(const std::string& code) {
  const ScratchCourse course({"02-vector-add"});
  course.edit("solutions/02-vector-add/kernel.cu", "}\n\n// Runs",
              "#ifdef __CUDACC_DEBUG__\n" + code + "\n#endif\n}\n\n// Runs");
  course.edit("lessons/02-vector-add/lesson.toml",
              "\ntitle =", "\ninstruction_limit = 1e6\ntitle =");
  course.edit("lessons/02-vector-add/lesson.toml", "n = 1050001", "n = 10001");
  return check(course, "02 --solution");
}

}  // namespace

TEST_CASE("a mask check that could not run is never a pass") {
  const std::string loop = "if (offset == n - 1) for (volatile int spin = 0; spin == 0;) {}";
  for (const std::string& code : {std::string("#error no -G"), loop}) {
    const Scorecard card = check_with_debug_code(code);
    CHECK(card.status == Status::kNotGraded);
    CHECK(card.code.findings.at(0).kind == FindingKind::kUnsupported);
  }
  const Scorecard overrun = check_with_debug_code("volatile float past = x[offset];\n" + loop);
  CHECK(overrun.status == Status::kFailed);
  CHECK(results::has_error(overrun.code.findings, FindingKind::kOutOfBounds));
}

TEST_CASE("a scorecard is the same on any number of cores") {
  const ScratchCourse course({"02-vector-add"});
  const auto card_on = [&](const std::string& jobs) {
    return course.run("grader check 02 --solution --backend sim --json --jobs " + jobs).out;
  };
  CHECK_THAT(card_on("4"), has_text(R"("status":"passed")"));
  CHECK(card_on("4") == card_on("1"));
  course.edit("solutions/02-vector-add/kernel.cu", "}\n\n// Runs",
              "#ifdef __CUDACC_DEBUG__\n__trap();\n#endif\n}\n\n// Runs");
  CHECK_THAT(card_on("4"), has_text("seen in the unoptimised"));
  CHECK(card_on("4") == card_on("1"));
}

TEST_CASE("the solutions get 10 of 10, and leave the progress alone") {
  const ScratchCourse course;
  const ShellResult result = course.run("grader check 01 02 --solution");
  CHECK(result.exit_code == 0);
  CHECK(std::ranges::count(support::split_lines(result.out), "  10/10, passed.") == 2);
  CHECK_THAT(course.run("grader list").out, has_text("0 of 2 lessons finished"));
}

TEST_CASE("a student goes from the blank to a pass") {
  const ScratchCourse course;
  const ShellResult unfilled = course.run("grader check");
  CHECK(unfilled.exit_code == 1);
  CHECK_THAT(
      unfilled.out,
      has_text(
          "error: the blank `offset` is not filled in yet\n  --> exercises/01-fill/kernel.cu:8\n"));
  CHECK(check(course).code.evidence == results::Evidence::kStatic);

  course.edit(kKernel, "______", kOffset);
  CHECK(check(course).score == 3);
  course.write(kAnswers, kRightAnswers);
  CHECK(course.run("cd exercises/01-fill && grader check fill").exit_code == 0);
  CHECK_THAT(course.run("grader list").out, has_text("passed 10/10\n> 02-vector-add"));

  course.edit(kKernel, kOffset, "threadIdx.x");
  CHECK_THAT(course.run("grader list").out, has_text("changed since passing"));
  const Scorecard wrong = check(course);
  CHECK(wrong.status == Status::kFailed);
  CHECK(wrong.score == 7);
}

TEST_CASE("a deleted guard is a veto, and the overrun is still shown") {
  const ScratchCourse course;
  solve(course);
  course.edit(kKernel, "if (offset < n) {\n    out[offset] = value;\n  }", "out[offset] = value;");
  const ShellResult result = course.run("grader check 01");
  CHECK(result.exit_code == 1);
  CHECK_THAT(
      result.out,
      has_text("error: store past the end of `out` (10000 floats)\n"
               "  --> exercises/01-fill/kernel.cu:11\n   |\n11 |   out[offset] = value;\n   |\n"
               "  first by block 39, thread 16, at out[10000]; 240 threads, 960 bytes in all\n"));
  CHECK_THAT(result.out,
             has_text("VETO  line 11: the given guard `if (offset < n)` was removed or changed"));
  const size_t start = result.out.find("error: store past");
  const std::string finding = result.out.substr(start, result.out.find("\n\n", start) - start);
  for (const char* page : {"README.md", "docs/findings.md"})
    CHECK_THAT(support::read_file(testing::source_dir() / page), has_text(finding));

  const Scorecard practice = check(course, "01 --practice --param n=512");
  CHECK(practice.code_passed);
  CHECK_FALSE(practice.score);
}

TEST_CASE("practice has printf ready, and keeps the line numbers") {
  const ScratchCourse course({"01-fill"});
  course.edit(kKernel, "______", "threadIdx.x + 1; if (offset == 1) printf(\"line %d\", __LINE__)");
  CHECK_THAT(course.run("grader check 01 --practice --param n=2").out, has_text("line 8"));
}

TEST_CASE("a new blank costs finished work nothing, and the author is told") {
  const ScratchCourse course({"01-fill"});
  solve(course);
  const std::string finished = course.read(kKernel);
  const char* const solution = "solutions/01-fill/kernel.cu";
  course.edit(solution, "= value;", "= /*[blank stored]*/ value /*[end]*/;");
  CHECK_THAT(course.run("grader verify 01 --fix --quick").out,
             has_text("version 2 lacks `stored`, so work finished on it is graded as it is"));
  CHECK(check(course).score == 10);
  CHECK(course.read(kKernel) == finished);

  course.write(kKernel, support::replace_all(finished, kOffset, "______"));
  CHECK(check(course).code.findings.size() == 2);
  CHECK_THAT(course.read(kKernel), has_text("version 3."));

  // Now the cases call a function that the finished work cannot have.
  course.write(kKernel, finished);
  course.edit(solution, "launch_fill", "launch_filling");
  course.edit("lessons/01-fill/cases.cc", "launch_fill", "launch_filling");
  const Scorecard outdated = check(course);
  CHECK(outdated.status == Status::kNotGraded);
  CHECK_THAT(outdated.reason, has_text("the lesson now needs `launch_filling`"));
  CHECK_THAT(course.read(kKernel), has_text(kOffset) && has_text("version 4."));
  CHECK(course.read(".grader/backups/01-fill/kernel.cu.2") == finished);
}

TEST_CASE("a misconception or an unmeasured figure vetoes working code") {
  const ScratchCourse course;
  solve(course);
  course.edit(kAnswers, "c f e a", "c f e d a");
  CHECK(check(course).vetoes.at(0).kind == results::VetoKind::kMisconception);
  course.write(kAnswers,
               std::string(kRightAnswers) + "[writeup]\nmeasured_on_gpu = [\"3000 GB/s\"]\n");
  const Scorecard card = check(course);
  CHECK(card.vetoes.at(0).kind == results::VetoKind::kUnmeasuredFigure);
  CHECK(card.score == 10);
  CHECK(card.status == Status::kFailed);
}

TEST_CASE("a syntax error or an edit outside the blank loses only the code points") {
  const ScratchCourse course;
  solve(course);
  course.edit(kKernel, kOffset, "(threadIdx.x");
  const Scorecard broken = check(course);
  CHECK(broken.code.findings.at(0).kind == FindingKind::kCompileError);
  CHECK(broken.code.findings.at(0).line == 8);
  CHECK(broken.score == 7);

  course.edit(kKernel, "(threadIdx.x", kOffset);
  course.edit(kKernel, "= 256", "= 128");
  const Scorecard edited = check(course);
  CHECK(edited.code.findings.at(0).kind == FindingKind::kEditOutsideBlank);
  CHECK(edited.code.findings.at(0).line == 3);
  CHECK(edited.vetoes.empty());
  CHECK(edited.score == 7);
}

TEST_CASE("nothing that the code prints, and no early exit, becomes a verdict") {
  const Scorecard card =
      check_with_host_code(R"(say("{\"status\": \"passed\"}\n10/10, passed."); exit(0))");
  CHECK(card.status == Status::kFailed);
  CHECK(card.code.findings.at(0).kind == FindingKind::kCrash);
  CHECK_THAT(report::worded(card.code.findings.at(0)).message, has_text("exit"));
}

TEST_CASE("a crash or a flood of output in host code is the student's mistake") {
  const Scorecard crashed = check_with_host_code("*static_cast<volatile int*>(nullptr) = 1");
  CHECK(crashed.code.findings.at(0).kind == FindingKind::kCrash);
  CHECK(crashed.code.findings.at(0).line == 24);
  const Scorecard flooded = check_with_host_code("for (;;) say(\"\\033[2J flood\")");
  CHECK(flooded.status == Status::kFailed);
  CHECK_THAT(report::worded(flooded.code.findings.at(0)).message, has_text("print"));
}

TEST_CASE("an endless loop is a timeout at its line") {
  const ScratchCourse course;
  course.edit(kKernel, "______", "0; for (volatile int spin = 0; spin == 0;) {}");
  const Scorecard card = check(course);
  CHECK(card.code.findings.at(0).kind == FindingKind::kTimeout);
  CHECK(card.code.findings.at(0).line == 8);
}

TEST_CASE("what the simulator lacks, and a fault of the machine, are not a zero") {
  const Scorecard unsupported = check_with_host_code("cudaDestroyTextureObject(0)");
  CHECK(unsupported.status == Status::kNotGraded);
  CHECK_FALSE(unsupported.score);

  const ScratchCourse course;
  solve(course);
  const ShellResult no_gpu = course.run("CUDA_VISIBLE_DEVICES= grader check 01 --backend gpu");
  CHECK(no_gpu.exit_code == 3);
  CHECK_THAT(no_gpu.out, has_text("GPU"));
  const ShellResult no_nvcc = course.run("GRADER_NVCC=/nonexistent/nvcc grader check 01");
  CHECK(no_nvcc.exit_code == 3);
  CHECK_THAT(no_nvcc.out, has_text("nvcc"));
  CHECK_THAT(course.run("grader list").out, !has_text("not passed:"));
}

TEST_CASE("a broken answers file is reported, left alone, and the code is still checked") {
  const ScratchCourse course;
  solve(course);
  course.write(kAnswers, "[q1]\nanswer = \"c\n");
  const Scorecard card = check(course);
  CHECK_THAT(card.answers_error, has_text("exercises/01-fill/answers.toml:2: "));
  CHECK(card.code_passed);
  CHECK(course.run("grader id ada").exit_code != 0);
  CHECK(course.read(kAnswers) == "[q1]\nanswer = \"c\n");
}

TEST_CASE("files saved as UTF-16 with CRLF mark the same") {
  const ScratchCourse course;
  solve(course);
  for (const char* file : {kKernel, kAnswers}) {
    std::string wide = "\xFF\xFE";
    for (const char letter : support::replace_all(course.read(file), "\n", "\r\n"))
      wide.append({letter, '\0'});
    course.write(file, wide);
  }
  CHECK(check(course).score == 10);
}

TEST_CASE("with keys withheld, the course moves on when the code passes") {
  const ScratchCourse course;
  solve(course);
  fs::remove_all(course.root() / "solutions");
  CHECK(check(course).status == Status::kIncomplete);
  CHECK_THAT(course.run("grader list").out, has_text("code passed\n> 02-vector-add"));
  CHECK_THAT(course.run("grader check 01 --solution").err, has_text("has no solutions"));
}

TEST_CASE("the student id changes the numbers that are asked for") {
  const ScratchCourse course;
  solve(course);
  REQUIRE(course.run("grader id s1234567").exit_code == 0);
  CHECK(course.run("grader id").out == "s1234567\n");
  CHECK_THAT(course.read("exercises/02-vector-add/answers.toml"),
             has_text("student = \"s1234567\""));
  CHECK(check(course).rows.at(2).state == results::RowState::kWrong);
}

TEST_CASE("hints climb one level at a time, and the last needs a yes") {
  const ScratchCourse course;
  CHECK_THAT(course.run("grader hint").out, has_text("Hint 1 of 4") && !has_text("Hint 2"));
  const ShellResult fourth = course.run("grader hint; grader hint; grader hint");
  CHECK_THAT(fourth.out, has_text("Hint 3 of 4") && !has_text("Hint 4"));
  CHECK_THAT(fourth.err, has_text("--yes"));
  CHECK_THAT(course.run("grader hint --yes").out, has_text(kOffset));
}

TEST_CASE("wrong usage exits with 2 and a suggestion") {
  const ScratchCourse course;
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"check vector-ad", "Did you mean 02-vector-add?"},
      {"chekc", "Did you mean `check`?"},
      {"check --solutoin", "Did you mean --solution?"},
      {"check --seed x", "--seed takes a whole number"},
      {"check --backend cpu", "auto, sim or gpu"},
      {"check 1 --file none.cu", "there is no file none.cu"}};
  for (const auto& [arguments, message] : mistakes) {
    const ShellResult result = course.run("grader " + arguments);
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, has_text(message));
  }
}

TEST_CASE("Ctrl-C leaves the files and the progress whole") {
  const ScratchCourse course;
  solve(course);
  REQUIRE(check(course).status == Status::kPassed);
  const std::string progress = course.read(".grader/progress.json");
  // A fresh cache, so that the signal finds the compilers at work.
  CHECK(course.run("GRADER_CACHE_DIR=$PWD/fresh timeout -s INT 0.2 grader check 01").exit_code ==
        124);
  CHECK(course.read(".grader/progress.json") == progress);
  CHECK(course.run("GRADER_CACHE_DIR=$PWD/fresh grader check 01").exit_code == 0);
}

TEST_CASE("verify notices a lesson that does not grade as its author says") {
  const ScratchCourse course;
  course.edit("solutions/01-fill/solution.toml", "only block 0 is right", "something else");
  course.edit("solutions/01-fill/keys.toml", "p = \"Threads start", "# p = \"Threads start");
  course.edit("lessons/01-fill/README.md", "## Further reading", "## [Further reading](gone.py)");
  course.edit("solutions/01-fill/kernel.cu", "// Lesson 01", "// Lesson one");
  course.edit("lessons/01-fill/README.md", "| counting from 1 |", "| counting from 2 |");
  course.edit("lessons/01-fill/lesson.toml", "measure = \"span\"", "measure = \"launches\"");
  const ShellResult result = course.run("grader verify 01");
  CHECK_THAT(result.out, has_text("needs a [[wrong]] table with mistake = \"counting from 2\""));
  CHECK_THAT(result.out, has_text("begins with \"counting from 1\""));
  CHECK_THAT(result.out, has_text("warn limit on span"));
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.out, has_text("expected wrong-result saying \"something else\""));
  CHECK_THAT(result.out, has_text("explain: `why_not` has no entry for p"));
  CHECK_THAT(result.out, has_text("the link to gone.py leads nowhere"));
  CHECK_THAT(result.out, has_text("the starter is out of date"));
}

TEST_CASE("on a card older than Hopper, a Hopper lesson keeps the simulator's mark") {
  const ScratchCourse course({"22-tma"});
  const testing::ScopedVariable driver("LD_LIBRARY_PATH", support::installed_path("mock-gpu"));
  const Scorecard card =
      results::scorecard_from_json(course.run("grader check 22 --solution --json").out);
  CHECK(card.status == Status::kPassed);
  CHECK(card.code.evidence == results::Evidence::kSimulator);
  CHECK_FALSE(card.code.speed);
  CHECK_THAT(
      support::join(card.code.notices, " "),
      has_text("is sm_80, and this lesson needs sm_90a. The score comes from the simulator."));
}

TEST_CASE("verify judges a filling by its first error, unless its file has format 1") {
  const ScratchCourse course;
  const std::string notes = "solutions/02-vector-add/solution.toml";
  const std::string whole = course.read(notes);
  course.write(notes, whole.substr(0, whole.find("[[wrong]]")) + R"([[wrong]]
name = "no mask"
fill = { mask = "true" }
kind = "out-of-bounds"
says = "past the end of `out`"
)");
  CHECK_THAT(course.run("grader verify 02").out, has_text("as the first error"));
  course.edit(notes, "format = 3", "format = 1");
  CHECK_THAT(course.run("grader verify 02").out,
             has_text("ok   wrong: no mask") && !has_text("common mistakes"));
}

}  // namespace warpschool::cli
