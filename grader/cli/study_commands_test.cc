#include "course/answers.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using testing::has_text;
using testing::ScratchCourse;
using testing::ShellResult;

constexpr const char* kKernel = "exercises/01-fill/kernel.cu";
constexpr const char* kAnswers = "exercises/01-fill/answers.toml";
constexpr const char* kOffset = "blockIdx.x * blockDim.x + threadIdx.x";

course::AnswerSheet sheet_of(const ScratchCourse& course) {
  return course::parse_answer_sheet(course.read(kAnswers), "");
}

std::string zip_entry(const ScratchCourse& course, const std::string& zip,
                      const std::string& name) {
  return course
      .run(
          "python3 -c 'import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); "
          "sys.stdout.buffer.write(z.read(sys.argv[2]) if sys.argv[2] else "
          "\" \".join(z.namelist()).encode())' " +
          support::shell_word(zip) + " " + support::shell_word(name))
      .out;
}

}  // namespace

TEST_CASE("show prints the text, then the student's own numbers") {
  const ScratchCourse course;
  const std::string all = course.run("cd lessons && grader show").out;
  CHECK_THAT(all, has_text("Who am I?\n---------") && has_text("thread 9 of block 11") &&
                      !has_text("\033") && !has_text("{{"));
  const std::string own = course.run("grader id s1234567 >&2; grader show 1 --questions").out;
  CHECK_THAT(own, has_text("s1234567") && has_text("(g) The kernel returns") &&
                      !has_text("Who am I?") && !has_text("thread 9 of block 11"));
}

TEST_CASE("quiz takes piped lines, explains, and keeps the rest of answers.toml") {
  const ScratchCourse course;
  course.write(kAnswers, course.read(kAnswers) + "# 我的笔记\n");
  const ShellResult result =
      course.run(R"(printf '1,417\r\nQ\r\n\n120\ns\nz\033[2J\np\n' | grader quiz 01)");
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, has_text("Blocks 0 to 10 own 1408 elements") &&
                             has_text("That is the number of threads") &&
                             has_text("cannot be read") && !has_text("The grid has 40 blocks") &&
                             has_text("1/10, not passed") && !has_text("\033"));
  course::AnswerSheet sheet = sheet_of(course);
  CHECK(sheet.answers["explain"].answer == "1,417");
  CHECK(sheet.answers["q1"].answer.empty());
  CHECK(sheet.answers["q2"].because == "s");
  CHECK(sheet.answers["q3"].answer.empty());
  CHECK_THAT(course.read(kAnswers), has_text("# 我的笔记"));

  const std::string before = course.read(kAnswers);
  CHECK_THAT(course.run("grader quiz 01").out, has_text("unchanged"));
  CHECK(course.read(kAnswers) == before);
  CHECK_THAT(course.run("echo 'b d' | grader quiz 01 --question q1").out, has_text("VETO"));
  CHECK(course.run("grader quiz 01 --question q9").exit_code == 2);

  course.write(kAnswers, "[q1\n");
  const ShellResult broken = course.run("echo 5 | grader quiz 01");
  CHECK(broken.exit_code == 2);
  CHECK_THAT(broken.err, has_text("answers.toml:1"));
  CHECK(course.read(kAnswers) == "[q1\n");
}

TEST_CASE("quiz marks a reading against the student's own kernel, and without keys only the form") {
  const ScratchCourse course({"01-fill"});
  const std::string lesson = "lessons/01-fill/lesson.toml";
  course.edit(lesson, "[[cases]]", "[[cases]]\nname = 'first'");
  course.write(lesson, course.read(lesson) +
                           "[[questions]]\nid = 'q4'\nkind = 'reading'\nprompt = 'Blocks?'\n"
                           "case = 'first'\nmeasure = 'blocks'\n");
  course.write("solutions/01-fill/keys.toml",
               course.read("solutions/01-fill/keys.toml") + "[q4]\n");
  const auto reply = [&](const std::string& typed) {
    return course.run("echo " + typed + " | grader quiz --question q4").out;
  };
  CHECK_THAT(reply("40"), has_text("measured from your own kernel"));
  course.edit(kKernel, "______", kOffset);
  CHECK_THAT(reply("39"), has_text("=> wrong"));
  CHECK_THAT(reply("40"), has_text("=> right"));
  fs::remove_all(course.root() / "solutions");
  CHECK_THAT(reply("41"), has_text("not graded here"));
  CHECK(sheet_of(course).answers["q4"].answer == "41");
}

TEST_CASE("solution asks first, and finds the folder, the branch or the remote's branch") {
  const ScratchCourse course;
  const ShellResult unconfirmed = course.run("grader solution 01");
  CHECK(unconfirmed.exit_code == 1);
  CHECK(unconfirmed.out.empty());
  const auto shows = has_text(std::string("+   const int offset = ") + kOffset + ";");
  CHECK_THAT(course.run("grader solution 01 --yes").out,
             shows && has_text("8 -   const int offset = ______;") && !has_text("Starter"));

  REQUIRE(course
              .run("export GIT_CONFIG_GLOBAL=/dev/null; cd .. && git init -q -b solutions && "
                   "git config user.name t && git config user.email t@example.com && git add . && "
                   "git commit -qm all && git checkout -qb main && git rm -qr ./*/solutions && "
                   "git commit -qm edition && git clone -q . clone")
              .exit_code == 0);
  CHECK_THAT(course.run("grader solution 01 --yes").out, shows && has_text("+ solutions:"));
  CHECK_THAT(course.run("cd ../clone/my*/lessons && grader solution 01 --yes").out,
             shows && has_text("+ origin/solutions:"));
  CHECK_THAT(course.run("for _ in 1 2 3 4; do grader hint --yes; done").out, has_text(kOffset));

  course.edit(kKernel, "______", "blockIdx.x*blockDim.x\t+threadIdx.x");
  CHECK_THAT(course.run("grader solution 01 --yes").out, has_text("the same as the solution"));
  const ShellResult absent = course.run("git branch -qD solutions; grader solution 01 --yes");
  CHECK(absent.exit_code == 2);
  CHECK_THAT(absent.err, has_text("git fetch"));
}

TEST_CASE("reset keeps every backup and the id, and brings back a lost file alone") {
  const ScratchCourse course;
  const std::string starter = course.read(kKernel);
  CHECK_THAT(course.run("grader reset 01").out, has_text("nothing to reset"));
  course.run("grader id s1; echo c f | grader quiz 01 --question q1");
  course.write(kKernel, "first try");
  CHECK(course.run("grader reset 01").exit_code == 1);
  CHECK(course.read(kKernel) == "first try");
  course.run("grader reset 01 --only kernel --yes");
  CHECK(course.read(kKernel) == starter);

  fs::remove(course.root() / kKernel);
  CHECK(course.run("grader reset 01").exit_code == 0);
  CHECK(course.read(kKernel) == starter);
  CHECK(sheet_of(course).answers["q1"].answer == "c f");

  course.write(kKernel, "second try");
  course.run("cd exercises/01-fill && grader reset 01 --yes");
  CHECK(sheet_of(course).answers["q1"].answer.empty());
  CHECK(sheet_of(course).student == "s1");
  CHECK(course.read(".grader/backups/01-fill/kernel.cu") == "first try");
  CHECK(course.read(".grader/backups/01-fill/kernel.cu.2") == "second try");
  CHECK_THAT(course.read(".grader/backups/01-fill/answers.toml"), has_text("c f"));
}

TEST_CASE("submit packs the files byte for byte, with a manifest and any run records") {
  const ScratchCourse course;
  CHECK_THAT(course.run("grader submit").out, has_text("no student id"));
  const std::string utf16("\xFF\xFEx\0\r\0\n\0", 8);
  course.write(kKernel, utf16);
  REQUIRE(course.run("grader id 李雷; grader submit").exit_code == 0);
  const std::string zip = "submission-李雷.zip";
  CHECK(zip_entry(course, zip, "") ==
        "submission.json exercises/01-fill/kernel.cu exercises/01-fill/answers.toml "
        "exercises/02-vector-add/kernel.cu exercises/02-vector-add/answers.toml");
  CHECK(zip_entry(course, zip, kKernel) == utf16);
  CHECK(course.run("grader submit").exit_code == 1);

  const std::string runs = R"({"schema": 1, "runs": [{"lesson": "02-vector-add", "gpu": "G",
      "size": "n = 1", "median_ms": 1, "gb_per_s": 2, "tflops": 0}]})";
  course.write(".grader/runs.json", runs);
  REQUIRE(course.run("cd lessons && grader submit 2 --output '../week 1.zip'").exit_code == 0);
  CHECK(zip_entry(course, "week 1.zip", "runs.json") == runs);
  std::string manifest = zip_entry(course, "week 1.zip", "submission.json");
  std::erase_if(manifest, [](char symbol) { return symbol == ' ' || symbol == '\n'; });
  CHECK(manifest == R"({"lessons":["02-vector-add"],"schema":1,"student":"李雷"})");

  course.edit("exercises/02-vector-add/answers.toml", "李雷", "other");
  CHECK_THAT(course.run("grader submit --yes").out, has_text("have the id other"));
}

TEST_CASE("bash completes commands, options, their values and lessons") {
  const ScratchCourse course;
  const auto complete = [&](const std::string& words) {
    return course
        .run("source <(grader completion bash); cd exercises; COMP_WORDS=(" + words +
             "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _warpschool; echo -n \"${COMPREPLY[*]}\"")
        .out;
  };
  CHECK(complete("./grade qu") == "quiz");
  CHECK(complete("grader check ''") == "01-fill 02-vector-add");
  CHECK(complete("grader check 01-fill --pr") == "--practice");
  CHECK(complete("grader --back") == "--backend");
  CHECK(complete("grader check --backend s") == "sim");
  CHECK(complete("grader check --file ''").empty());
  CHECK(complete("grader completion ''") == "bash zsh");
  CHECK(course.run("grader completion fish").exit_code == 2);
}

TEST_CASE("zsh completes with descriptions") {
  const ScratchCourse course;
  if (course.run("command -v zsh").exit_code != 0) SKIP_TEST("no zsh");
  course.write("try.zsh", R"(compdef() { :; }; _describe() { print -rl -- ${(P)2}; }
      source <(grader completion zsh)
      words=(grader '') CURRENT=2 PREFIX=''; _warpschool
      words=(grader show '') CURRENT=3; _warpschool)");
  CHECK_THAT(course.run("zsh -f try.zsh").out,
             has_text("\nquiz:Answer a lesson's") && has_text("\n01-fill\n02-vector-add\n"));
}

TEST_CASE("the course's book has no dead link") {
  testing::skip_if_withheld("lessons/01-fill");
  const support::ScratchFolder scratch;
  const ShellResult book = testing::run_shell(
      "grader book --output site --course " + support::shell_word(testing::source_dir()),
      scratch.path());
  CHECK(book.exit_code == 0);
  CHECK(book.err.empty());
  CHECK(fs::exists(scratch.path() / "site/bench/kernels/fill.cu.html"));
}

}  // namespace warpschool::cli
