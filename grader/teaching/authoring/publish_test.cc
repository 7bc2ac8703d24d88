#include "support/text.h"
#include "testing/catch.h"
#include "testing/edition.h"
#include "testing/guide.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"

namespace warpschool::authoring {
namespace {

using testing::has_text;
using testing::ScratchCourse;
using testing::ShellResult;

constexpr const char* kPlainGit =
    "export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test\n"
    "commit() { git add -A && git commit -qm work; }\n";

ShellResult in(const fs::path& folder, const std::string& command) {
  return testing::run_shell(kPlainGit + command, folder);
}

// The output of commands that must all succeed.
std::string must(const fs::path& folder, const std::string& command) {
  const ShellResult result = in(folder, "set -e\n" + command);
  INFO(command << "\n" << result.out << result.err);
  REQUIRE(result.exit_code == 0);
  return result.out;
}

constexpr const char* kInit = "echo /.grader/ >.gitignore; git init -qb main; commit\n";

TEST_CASE("new makes a lesson that verifies, and refuses a name that is unfit or taken") {
  const support::ScratchFolder scratch;
  const fs::path& root = scratch.path();
  must(root, "grader new prefix-sum --course 'a b/c'; grader verify --course 'a b/c'");
  CHECK(must(root / "a b/c", "grader new 07-x >&2; grader new y >&2; ls -A . lessons") ==
        ".:\n.gitignore\nexercises\nlessons\nsolutions\n\nlessons:\n01-prefix-sum\n07-x\n08-y\n");
  for (const char* name : {"x", "7-z", "../z", "Z", "12", "z--z", "''"}) {
    INFO(name);
    CHECK(in(root / "a b/c", std::string("grader new ") + name).exit_code == 2);
  }
  CHECK_THAT(in(root / "a b/c", "grader publish").err, has_text("Commit the course first"));
}

TEST_CASE("the authoring guide leads to a graded lesson") {
  const std::string script =
      "export HOME=$PWD\n" +
      testing::shell_blocks_of(support::read_file(testing::source_dir() / "docs/authoring.md"));
  const support::ScratchFolder scratch;
  fs::create_symlink(testing::grader_program(), scratch.path() / "grade");
  CHECK_THAT(must(scratch.path(), script),
             has_text("1 of 1 lesson verified.") && has_text("5/5, passed."));
}

TEST_CASE("publish leaves the instructor's work alone, and students can merge what follows") {
  const ScratchCourse course;
  const fs::path& root = course.root();
  const fs::path clone = root.parent_path() / "clone";
  const std::string kernel = "exercises/01-fill/kernel.cu";
  const std::string starter = course.read(kernel);
  course.write(kernel, course.read("solutions/01-fill/kernel.cu"));
  must(root, std::string(kInit) + "echo staged >notes; git add notes; echo more >>notes");

  const std::string state = "cksum .git/index .git/HEAD notes exercises/*/*; git rev-parse main";
  const std::string before = must(root, state);
  const ShellResult first = in(root, "grader publish");
  CHECK_THAT(first.out, has_text("are public"));
  CHECK_THAT(first.err, has_text("not committed"));
  CHECK(must(root, state) == before);
  CHECK(must(root, "git show student:" + kernel) == starter);
  CHECK_THAT(
      must(root, "git log --format= --name-only student"),
      !has_text("solutions/") && !has_text("notes") && has_text("lessons/01-fill/keys.toml"));
  CHECK(must(root, "git diff main solutions -- solutions").empty());
  CHECK(must(root, "grader publish >&2; git rev-list --count student solutions --") == "2\n");

  must(root, "git clone -qb student . ../clone");
  must(clone, "sed -i 's/______/threadIdx.x + blockIdx.x * blockDim.x/' " + kernel + "; commit");
  CHECK_THAT(must(clone, "grader solution 01 --yes"), has_text("origin/solutions:"));
  CHECK_THAT(must(clone, "grader check 01 --solution --backend sim"), has_text("10/10"));

  course.edit("solutions/01-fill/kernel.cu", "__global__", "using Unused = int;\n__global__");
  CHECK_THAT(in(root, "commit; grader publish").err, has_text("verify 01-fill --fix"));
  // From a fresh clone, which has the branches on origin only.
  must(root, "grader verify --fix --quick || true; commit; git clone -q . ../second");
  must(root.parent_path() / "second", "grader publish; git push -q origin student solutions");
  must(clone, "git pull -q --no-rebase --no-edit");
  CHECK_THAT(in(clone, "grader check 01 --json --backend sim").out,
             has_text("\"code_passed\":true"));
  CHECK_THAT(support::read_file(clone / kernel), has_text("Unused"));
  must(clone, "commit; git merge -q --no-edit origin/solutions");

  CHECK_THAT(in(root, "git checkout -q student; grader publish").err, has_text("is checked out"));
}

TEST_CASE("publish releases week by week, and remembers what it withholds") {
  const ScratchCourse course;
  const fs::path root = course.root().parent_path();
  course.write("lessons/01-fill/README.md", "On to [adding](../02-vector-add/README.md#top).\n");
  course.write("solutions/exam.txt", "private");
  must(root, kInit);
  const auto publish = [&](const std::string& options) {
    return must(course.root(), "grader publish >&2 " + options +
                                   "; cd ..; git log --format= --name-only --all ^main");
  };
  CHECK(publish("--dry-run").empty());
  const std::string week_one = publish("--lessons 1 --withhold-keys");
  CHECK_THAT(week_one, has_text("exercises/01-fill/kernel.cu") && !has_text("02-vector-add") &&
                           !has_text("keys.toml") && !has_text("solutions/"));
  CHECK(must(root, "git show student:lessons/01-fill/README.md") == "On to adding.\n");
  CHECK(publish("") == week_one);
  CHECK(in(course.root(), "grader publish --reveal 02").exit_code == 2);

  CHECK_THAT(publish("--lessons 02 --reveal 01"),
             has_text("lessons/01-fill/keys.toml") && has_text("solutions/01-fill/kernel.cu") &&
                 has_text("exercises/02-vector-add/") && !has_text("02-vector-add/keys.toml") &&
                 !has_text("solutions/02") && !has_text("exam"));
  CHECK_THAT(must(root, "git show student:lessons/01-fill/README.md"), has_text("[adding]("));
  CHECK_THAT(publish("--restart --withhold-solutions"),
             has_text("lessons/02-vector-add/keys.toml") && !has_text("solutions/"));
}

TEST_CASE("publish ships what a course needs and what is named, and lists what is new") {
  const ScratchCourse course;
  for (const char* file :
       {"grades.csv", "exams/a.md", "exams/b.md", "docs/marks.xlsx", "docs/exam.md",
        "grader/notes.md", "lessons/01-fill/roster.txt", "lessons/03-draft/README.md",
        "lessons/01-fill/my slides.pdf", "lessons/01-fill/table.bin", "bench/kernels/add.cu",
        "bench/kernels/other.cu", "bench/kernels/parts.cuh", "syllabus.pdf",
        "lessons/include/tuned_used.cuh", "lessons/include/inner_spare.cuh",
        "lessons/include/hopper_own.cuh", "lessons/include/tuned_by_name.cuh"})
    course.write(file, "text");
  course.write("bench/kernels/add.cu",
               "#include \"outer_spare.cuh\"\n#include \"hopper_own.cuh\"\n");
  course.write("lessons/include/outer_spare.cuh", "#include \"inner_spare.cuh\"\n");
  course.write("lessons/01-fill/demo.cu", "#include \"hopper_own.cuh\"\n");
  course.write("bench/kernels/fill.cu", "#include \"parts.cuh\"\n#include \"tuned_used.cuh\"\n");
  course.write("lessons/01-fill/README.md",
               "[Slides](my%20slides.pdf), [a kernel](../../bench/kernels/add.cu)\n");
  course.edit("lessons/01-fill/cases.cc", "#include", "// Reads \"table.bin\".\n#include");
  const auto shipped = [&] {
    return must(course.root(), "git log --format= --name-only student solutions --");
  };

  CHECK_THAT(
      must(course.root(), std::string(kInit) + "grader publish --lessons 01"),
      has_text(
          "--include:\n  docs/ (2 files)\n  exams/ (2 files)\n  grader/notes.md\n  grades.csv\n"
          "  lessons/01-fill/roster.txt\n  lessons/03-draft/README.md\n  syllabus.pdf\n"));
  CHECK_THAT(shipped(), has_text("my slides.pdf") && has_text("table.bin") &&
                            has_text("kernels/fill.cu") && has_text("parts.cuh") &&
                            has_text("tuned_used") && has_text("hopper_own") &&
                            has_text("tuned_by_name"));
  for (const char* part : {"grades", "exams", "marks", "notes", "roster", "draft", "add.cu",
                           "other.cu", "syllabus", "outer_spare", "inner_spare"})
    CHECK_THAT(shipped(), !has_text(part));

  CHECK(in(course.root(), "grader publish --include silabus.pdf").exit_code == 2);
  CHECK_THAT(must(course.root(), "grader publish --include ./exams/ --include 'bench/*'"),
             has_text("New for students:\n  exams/ (2 files)\nLeft"));
  CHECK_THAT(must(course.root(), "grader publish --lessons 02"),
             has_text("New for students:\n  bench/kernels/add.cu\n") &&
                 has_text("  lessons/02-vector-add/ (") && !has_text("exams"));
}

TEST_CASE("a leak fails the publish, by file and line") {
  const ScratchCourse course({"02-vector-add"});
  course.write("solutions/public.toml",
               "format = 1\n[[allow]]\nfiles = ['tests/*']\nlessons = ['02-*']\n");
  const std::string fillings =
      "const bool mask=offset<n;  // Mine.\n"
      "const float sum = mask ? x[offset]+y[offset] : 0.0f;\nif (mask) { out[offset] = sum; }\n}\n"
      "extern \"C\" void launch_add(const float* x, const float* y, float* out, int n) {\n";
  course.write("tests/allowed.cu", fillings);
  course.write("commonplace.cu", "const int blocks = (n + kThreads - 1) / kThreads;\n");
  must(course.root(), std::string(kInit) + "grader publish --include '*'");

  course.write("part.cu", "\n" + fillings);
  course.write("README.md",
               "# Help\n\n> const bool mask = offset < n;\n"
               "> const float sum = mask ? x[offset] + y[offset] : 0.0f;\n"
               "> const int blocks = (n + kThreads - 1) / kThreads;\n");
  course.write("notes.txt",
               "The launch only queues the kernel. The copy goes\ninto the same stream, which runs "
               "its work in order.\n");
  const ShellResult leaky = in(course.root(),
                               "sed 's|/\\*[^*]*\\*/||g' solutions/02*/kernel.cu >tests/copy.cu\n"
                               "commit; grader publish --withhold-keys");
  CHECK(leaky.exit_code == 1);
  CHECK_THAT(leaky.err, has_text("README.md:3: the last hint of 02-vector-add\n") &&
                            has_text("notes.txt:1: a model answer of 02-vector-add\n") &&
                            has_text("part.cu:2: part of the solution of 02-vector-add\n") &&
                            has_text("tests/copy.cu:3: the solution of 02-vector-add\n"));
  CHECK_THAT(leaky.err, has_text("keys.toml:1: the keys of 02-vector-add, published in") &&
                            has_text("kernel.cu:1: the solution of 02-vector-add, published in"));
  CHECK_THAT(leaky.err, !has_text("allowed.cu") && !has_text("commonplace"));
  CHECK(must(course.root(), "git rev-list --count student") == "1\n");
}

TEST_CASE("the shipped course can be published, and part of it is a sound course") {
  testing::skip_if_withheld("solutions/public.toml");
  const support::ScratchFolder scratch;
  must(scratch.path(),
       "for part in README.md bench docs grader lessons solutions; do\n"
       "  [ ! -e " +
           support::shell_word(testing::source_dir()) + "/$part ] || cp -r " +
           support::shell_word(testing::source_dir()) + "/$part .\ndone\n" + kInit);
  must(scratch.path(), "grader publish --dry-run; grader publish --lessons 03,07 --withhold-keys");
  CHECK(must(scratch.path(),
             "git clone -qb student . clone; cd clone; grader verify --quick >&2\n"
             "grader book 2>&1 >/dev/null")
            .empty());
  CHECK_THAT(must(scratch.path() / "clone/.grader/book",
                  "cat lessons/03-tiles/index.html docs/glossary.md.html"),
             has_text("../../docs/glossary.md.html#") && has_text(R"(<a id="warp">)"));
}

}  // namespace
}  // namespace warpschool::authoring
