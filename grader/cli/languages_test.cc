#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/catch.h"
#include "testing/scratch_course.h"

// What every command does with a Triton exercise on a machine that has no Triton.
namespace warpschool::cli {
namespace {

using Json = nlohmann::json;
using testing::has_text;
using testing::ShellResult;

constexpr const char* kKernel = "exercises/01-fill/kernel.py";
constexpr const char* kAnswer = "tl.arange(0, BLOCK_SIZE) + BLOCK_SIZE * tl.program_id(0)";

// Lesson 01 in both languages, and a lesson in CUDA only.
class Course : public testing::ScratchCourse {
 public:
  Course() : ScratchCourse({"01-fill"}) { run("grader new 02-plain"); }

  ShellResult without_triton(const std::string& command) const {
    return run("export GRADER_PYTHON=/bin/false; " + command);
  }
};

}  // namespace

TEST_CASE("a learner chooses Triton once, and can go back") {
  const Course course;
  CHECK_THAT(course.run("grader language triton").out, has_text("you edit kernel.py"));
  const Json card = Json::parse(course.without_triton("grader check --json").out);
  CHECK(card["language"] == "triton");
  CHECK(card["findings"][0]["file"] == kKernel);
  CHECK(card["reproduce"] == "grader check 01-fill --seed 1 --triton");
  CHECK_THAT(course.run("grader list").out,
             has_text("not passed: 0/10") && has_text("(CUDA only)"));
  CHECK_THAT(course.run("grader list --cuda").out, !has_text("not passed:"));
  CHECK_THAT(course.run("grader hint 01").out, has_text("All programs"));
  CHECK_THAT(course.run("grader hint 01 --cuda").out, has_text("All threads") && !has_text("2 of"));
  CHECK_THAT(course.run("for i in 2 3 4; do grader hint 01 --yes; done").out,
             has_text("offsets = tl.program_id"));
  CHECK_THAT(course.run("grader solution 01 --yes").out,
             has_text("tl.arange(0") && !has_text("# [") && !has_text("Starter"));
  CHECK_THAT(course.run("grader check 01 --cuda").out, has_text("hint 01-fill --cuda"));
  CHECK(Json::parse(course.run("grader check 02 --json").out)["language"] == "cuda");
  CHECK(support::split_lines(course.run("grader check --all --triton --json").out).size() == 1);

  course.run("grader language cuda");
  CHECK(Json::parse(course.run("grader check --json").out)["language"] == "cuda");
  for (const char* misuse : {"language rust", "check 02 --triton", "check 01 --triton --cuda",
                             "check 01 --cuda --file k.py", "ptx 01 --solution --stage ttir",
                             "ptx 01 --triton --stage sass", "ptx solutions/01-fill/kernel.py"}) {
    INFO(misuse);
    CHECK(course.run(std::string("grader ") + misuse).exit_code == 2);
  }
}

TEST_CASE("init lays out both languages, and can choose Triton") {
  const Course course;
  course.edit(kKernel, "______", kAnswer);
  CHECK_THAT(course.run("grader init ../new --triton --course . && cd ../new && grader check").out,
             has_text("kernel.py:") && has_text("`offsets` is not filled in"));
}

TEST_CASE("without Triton, finished work is not graded and its progress stays") {
  const Course course;
  course.run("grader check 01 --triton");
  const std::string progress = course.read(".grader/progress.json");
  course.edit(kKernel, "______", kAnswer);
  const ShellResult result = course.without_triton("grader check 01 --triton --json");
  CHECK(result.exit_code == 3);
  CHECK(Json::parse(result.out)["score"].is_null());
  CHECK(course.read(".grader/progress.json") == progress);
  CHECK(course.without_triton("grader verify 01 --triton").exit_code == 3);
}

TEST_CASE("reset and submit keep the two languages apart") {
  const Course course;
  const auto packed = [&](const std::string& options) {
    return course.run("grader submit 01 --yes " + options + " >&2; cmake -E tar tf submission.zip")
        .out;
  };
  CHECK_THAT(packed(""), has_text("kernel.cu") && !has_text("kernel.py"));
  course.edit(kKernel, "______", kAnswer);
  CHECK_THAT(packed(""), has_text("kernel.py") && !has_text("kernel.cu"));
  course.edit("exercises/01-fill/kernel.cu", "______", "0");
  CHECK_THAT(packed(""), has_text("kernel.py") && has_text("kernel.cu"));
  CHECK_THAT(packed("--triton"), !has_text("kernel.cu"));

  course.edit("exercises/01-fill/answers.toml", "answer = \"\"", "answer = \"77\"");
  CHECK(course.run("grader reset 01 --triton --yes").exit_code == 0);
  CHECK_THAT(course.read(kKernel), has_text("______") && has_text("# Starter 01-fill, version 1."));
  CHECK_THAT(course.read(".grader/backups/01-fill/kernel.py"), has_text(kAnswer));
  CHECK_THAT(course.read("exercises/01-fill/answers.toml"), has_text("77"));
}

TEST_CASE("work in Triton moves into a newer starter") {
  const Course course;
  course.edit(kKernel, "@triton.jit", "HALF = 2\n\n@triton.jit");
  course.edit("solutions/01-fill/kernel.py", "    programs =", "    assert n >= 0\n    programs =");
  CHECK_THAT(course.run("grader verify 01 --quick").out, has_text("FAIL in Triton: starter is"));
  course.run("grader verify 01 --quick --fix; grader check 01 --triton");
  CHECK_THAT(course.read(kKernel),
             has_text("HALF = 2\n") && has_text("assert n") && has_text("version 2."));
}

TEST_CASE("a class's work in Triton waits if it cannot be graded, and copies are flagged") {
  const Course course;
  const std::string starter = course.read(kKernel);
  const std::string work = support::replace_all(starter, "______", kAnswer);
  course.write("class/ada/kernel.py", work);
  course.write("class/ada/kernel.cu", course.read("exercises/01-fill/kernel.cu"));
  course.write("class/bo/fill.py", support::replace_all(work, "offsets", "places") + "# Mine.\n");
  course.write("class/cy/kernel.py", starter);
  course.write("class/cy/plot.py", "print(1)\n");
  const std::string grade = "grader class grade class --lessons 01 --allow-uncontained ";
  const ShellResult result = course.without_triton(grade);
  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out, has_text("2 not-graded") && has_text("1 failed") && !has_text("plot.py"));
  const ShellResult twins = course.run("grader class compare class-graded 01");
  CHECK_THAT(twins.out, has_text("ada") && has_text("bo") && has_text("-l python"));
  CHECK(course.read("class-graded/compare/01-fill-triton/submissions/ada/kernel.py") == work);
  CHECK_THAT(course.without_triton(grade + "--cuda").out, has_text("is in Triton"));
}

TEST_CASE("the first questions in Triton speak of programs, as its lessons do, and not of blocks") {
  const testing::ScratchCourse course({"01-fill", "02-vector-add", "03-tiles"});
  for (const std::string lesson : {"01", "02", "03"}) {
    const std::string questions = course.run("grader show --questions --triton " + lesson).out;
    CHECK_THAT(questions, has_text(" program") && !has_text(" block ") && !has_text(" blocks"));
  }
}

TEST_CASE("publish hands out Triton's starter, and keeps its solution back") {
  const Course course;
  const std::string git =
      "export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=t; ";
  const std::string publish = "git add -A; git commit -qm work; grader publish";
  course.edit(kKernel, "______", kAnswer);
  REQUIRE(course.run(git + "git init -qb main; " + publish + "; git clone -qb student . ../clone")
              .exit_code == 0);
  CHECK_THAT(course.read(fs::path("../clone") / kKernel), has_text("______"));
  CHECK_THAT(course.run("cd ../clone; grader check 01 --triton").out, has_text("`offsets` is not"));
  CHECK_THAT(course.run("cd ../clone; grader solution 01 --triton --yes").out,
             has_text("tl.arange(0"));
  course.write("lessons/01-fill/notes.md", course.read("solutions/01-fill/kernel.py"));
  const ShellResult leak = course.run(git + publish);
  CHECK_THAT(leak.out + leak.err,
             has_text("lessons/01-fill/notes.md") && has_text("the solution of 01-fill"));
}

}  // namespace warpschool::cli
