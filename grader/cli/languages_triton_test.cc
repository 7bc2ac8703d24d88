#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/catch.h"
#include "testing/python.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using Json = nlohmann::json;
using testing::has_text;
using testing::ScratchCourse;

constexpr const char* kKernel = "exercises/01-fill/kernel.py";
constexpr const char* kAnswer = "tl.arange(0, BLOCK_SIZE) + BLOCK_SIZE * tl.program_id(0)";

Json checked(const ScratchCourse& course, const std::string& options) {
  return Json::parse(course.run("grader check 01 --json --backend sim " + options).out);
}

}  // namespace

TEST_CASE("Python runs what the edit rule read, and nothing else") {
  if (!testing::find_python()) SKIP_TEST("no Python has Triton");
  const ScratchCourse course({"01-fill"});
  const std::string work = support::replace_all(course.read(kKernel), "______", kAnswer);
  // In UTF-7, the second line is a comment and then a statement.
  course.write("mine.py", "# coding: utf-7\n#+AAo-raise SystemExit\n" +
                              support::replace_all(work, "    ", "\t") +
                              "if __name__ == '__main__':\n\traise SystemExit\n");
  const Json card = checked(course, "--file mine.py");
  CHECK(card["language"] == "triton");
  CHECK(card["code_passed"] == true);

  course.write(kKernel, work + "print('free', 6 * 7)\n");
  CHECK(checked(course, "--triton")["evidence"] == "static");
  CHECK_THAT(course.run("grader check 01 --triton --practice --param n=3").out,
             has_text("free 42"));
  course.write(kKernel, support::replace_all(work, "offsets < n", "offsets <= n"));
  const Json vetoed = checked(course, "--triton");
  CHECK(vetoed["vetoes"].size() == 1);
  CHECK(vetoed["findings"][1]["kind"] == "out-of-bounds");
  // With no mask, one store holds two elements, and out[0] is not the one at fault.
  course.write(kKernel, support::replace_all(work, ", mask=offsets < n", ""));
  CHECK_THAT(course.run("grader check 01 --triton --backend sim").out,
             has_text("store past the end") && !has_text("wrong result"));
  course.write(kKernel, work);
  course.run("grader report 01 --triton --backend sim --output page.html");
  CHECK_THAT(course.read("page.html"),
             has_text("st.global") && has_text("BLOCK_SIZE=256") && has_text("program 39"));
  course.run("grader report 01 --triton --solution --backend sim --output page.html");
  CHECK_THAT(course.read("page.html"),
             has_text("The solution") && !has_text("# [blank") && !has_text("# [guard"));
}

TEST_CASE("ptx shows each of Triton's stages under the lines of kernel.py") {
  if (!testing::find_python()) SKIP_TEST("no Python has Triton");
  const ScratchCourse course({"01-fill"});
  const std::string out = course.run("grader ptx 01 --triton --solution --stage all").out;
  for (const auto& [stage, store] : std::map<std::string, std::string>{{"TTIR", "tt.store"},
                                                                       {"TTGIR", "tt.store"},
                                                                       {"LLVM IR", "st.global"},
                                                                       {"PTX", "st.global"}}) {
    INFO(stage << "\n" << out);
    const size_t heading = out.find("num_warps=4: " + stage + "\n");
    REQUIRE(heading != std::string::npos);
    const size_t place = out.find(store, heading);
    CHECK(out.find("| tl.store(out", heading) < place);
    CHECK(out.find("| offsets =", heading) < out.find("| tl.store(out", heading));
  }
  CHECK_THAT(out, has_text("sizePerThread = [2]") && has_text("1 x 8 B") && !has_text("loc("));
  CHECK_THAT(course.run("grader ptx 01 --triton --solution --summary --param n=1001").out,
             has_text("2 x 4 B"));
  course.edit(kKernel, "______", "nothing");
  const testing::ShellResult broken = course.run("grader ptx 01 --triton");
  CHECK(broken.exit_code == 1);
  CHECK_THAT(broken.out, has_text("nothing") && has_text("kernel.py:"));
}

TEST_CASE("tune and budgets read Triton's own output") {
  if (!testing::find_python()) SKIP_TEST("no Python has Triton");
  const ScratchCourse course({"01-fill"});
  course.edit("solutions/01-fill/kernel.py", "n: int) -> None:\n    \"\"\"Runs",
              "n: int, warps: int) -> None:\n    \"\"\"Runs");
  course.edit("solutions/01-fill/kernel.py", "=BLOCK_SIZE)", "=BLOCK_SIZE, num_warps=warps)");
  course.edit("lessons/01-fill/cases.cc", "value, n);", "value, n, c.integer(\"num_warps\", 4));");
  course.edit("lessons/01-fill/lesson.toml", "[[cases]]", "[[cases]]\nname = 'first'");
  course.write(
      "lessons/01-fill/lesson.toml",
      course.read("lessons/01-fill/lesson.toml") +
          "[[triton.budgets]]\nname = 'registers'\nmeasure = 'registers'\nat_most = 1\n"
          "[triton.tuning]\ncase = 'first'\nconfigs = [{ num_warps = 1 }, { num_warps = 3 }]\n");
  const Json trials = Json::parse(
      course.run("grader tune 01 --triton --solution --backend sim --json").out)["trials"];
  CHECK(trials[0]["threads"] == 32);
  CHECK(trials[0]["registers"] > 4);
  CHECK(!trials[1]["findings"].empty());
  CHECK(checked(course, "--triton --solution")["findings"][0]["kind"] == "over-budget");
}

TEST_CASE("Gradescope grades a kernel.py") {
  if (!testing::find_python()) SKIP_TEST("no Python has Triton");
  const ScratchCourse course({"01-fill"});
  course.write("gs/submission/kernel.py",
               support::replace_all(course.read(kKernel), "______", kAnswer));
  // The scripts would install Triton, unless they are told where it is.
  const testing::ShellResult result = course.run(
      "set -e; export GRADER_PYTHON=" + support::shell_word(testing::find_python()->program) + R"(
      export AUTOGRADER_ROOT=$PWD/gs
      grader package gradescope --any-language --allow-uncontained
      mkdir gs/source; cd gs/source; cmake -E tar xf ../../autograder.zip
      bash setup.sh; bash run_autograder)");
  INFO(result.out << result.err);
  REQUIRE(result.exit_code == 0);
  CHECK_THAT(result.out, has_text("Fill an array, in Triton"));
  const Json results = Json::parse(course.read("gs/results/results.json"));
  double points = 0;
  for (const Json& test : results["tests"]) points += test["score"].get<double>();
  CHECK(points == 3);
}

TEST_CASE("of a student's work in both languages, the better counts") {
  if (!testing::find_python()) SKIP_TEST("no Python has Triton");
  const ScratchCourse course({"01-fill"});
  const auto hand_in = [&](const std::string& name, const std::string& file,
                           const std::string& filling) {
    course.write("class/" + name + "/" + file,
                 support::replace_all(course.read("exercises/01-fill/" + file), "______", filling));
  };
  hand_in("ada", "kernel.cu", "threadIdx.x");
  hand_in("ada", "kernel.py", kAnswer);
  hand_in("bo", "kernel.cu", "blockIdx.x * blockDim.x + threadIdx.x");
  hand_in("bo", "kernel.py", "0");
  CHECK(course.run("grader class grade class --allow-uncontained").exit_code == 0);
  const std::string gradebook = course.read("class-graded/gradebook.csv");
  INFO(gradebook);
  for (const std::string& row : support::split_lines(gradebook))
    CHECK((row.find("01-fill") != std::string::npos || row.find(",3") != std::string::npos));
  CHECK_THAT(course.run("cat class-graded/feedback/ada*.txt").out, has_text("in Triton"));
}

}  // namespace warpschool::cli
