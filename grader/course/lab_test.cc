#include "course/bans.h"
#include "course/course.h"
#include "course/hidden_cases.h"
#include "course/keys.h"
#include "course/progress.h"
#include "course/solution.h"
#include "course/starters.h"
#include "course/whole_file.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::course {
namespace {

using support::write_file;
using testing::has_text;

constexpr const char* kLab = R"(format = 3
title = "Demo"
groups = [
  { id = "right", title = "Right", points = 60.1 },
  { id = "fast", title = "Fast", points = 19.7, needs = ["right"] },
  { id = "unseen", title = "Unseen", points = 20.2, hidden = true },
]
cases = [{ group = "right", params = { n = 5 } }]
budgets = [{ name = "work", group = "fast", measure = "work", at_most = 9 }]
)";

constexpr const char* kLesson = R"(title = "Demo"
rubric = { pass = 3 }
cases = [{ row = "ordinary" }, { row = "boundary" }]
)";

struct Lab {
  support::ScratchFolder scratch;
  LessonPaths paths{scratch.path(), "lab-demo"};

  Lesson with(const std::string& from = "Demo", const std::string& to = "Demo") const {
    write_file(paths.definition(), support::replace_all(kLab, from, to));
    return load_lesson(paths);
  }

  Solution solution(const std::string& notes, const std::string& starter = "") const {
    write_file(paths.solution_kernel(), "int a = 1, b = 1;\n");
    write_file(paths.lab_starter(), starter);
    write_file(paths.solution_notes(), notes);
    return load_solution(with()).value();
  }
};

TEST_CASE("a lab's points add up, and it needs no questions or keys") {
  const Lab lab;
  const Lesson lesson = lab.with();
  CHECK(lesson.is_lab);
  CHECK(lesson.max_score() == 100);
  CHECK(lesson.rubric.pass_mark == 50);
  CHECK(lesson.budgets.at(0).applies_to(lesson.cases(1).at(0)));
  CHECK(load_keys(lesson).value().empty());
}

TEST_CASE("a mistake in a lab's groups or bans is named") {
  const Lab lab;
  const auto with_bans = [](const std::string& bans) { return "bans = { " + bans + " }\ncases"; };
  for (const auto& [from, to, complaint] : std::vector<std::array<std::string, 3>>{
           {"id = \"fast\"", "id = \"right\"", "lesson.toml:5: the id `right` is taken"},
           {"id = \"fast\"", "id = \"late\"", "the id `late` is taken"},
           {"id = \"fast\"", "id = \"a b\"", "small letters"},
           {"[\"right\"]", "[\"unseen\"]", "no group before this one"},
           {"60.1", "-1", "negative"},
           {"60.1", "60, hidden = true", "the first group cannot be hidden"},
           {"group = \"right\"", "group = \"rihgt\"", "no [[groups]] table has the id `rihgt`"},
           {"group = \"right\"", "group = \"unseen\"", "move the table to hidden.toml"},
           {"group = \"fast\", ", "", "no [[cases]] or [[budgets]] table has group = \"fast\""},
           {"cases", "rubric = { pass = 101 }\ncases", "only 100 points"},
           {"cases", with_bans("libraries = ['boost']"), "`boost` is not one of"},
           {"cases", with_bans("headers = ['<cub/cub.cuh>']"), "can match nothing"},
           {"cases", with_bans("headers = ['cub/']"), "can match nothing"},
           {"format = 3", "after = '01-fill'", "only a lab has `after`"}}) {
    CHECK_THROWS_WITH(lab.with(from, to), has_text(complaint));
  }
}

TEST_CASE("a ban names whole parts of a path") {
  const Bans bans =
      Lab()
          .with("cases", "bans = { libraries = ['CUB', 'cublas'], headers = ['tile.cuh'] }\ncases")
          .bans;
  for (const char* name : {"cub/cub.cuh", "cub/block/block_scan.cuh", "a/tile.cuh", "cublas_v2.h"})
    CHECK(bans_header(bans, name));
  for (const char* name : {"mycub/x.h", "big_tile.cuh", "cuda_fp16.h"})
    CHECK_FALSE(bans_header(bans, name));
  CHECK(bans_call(bans, "cublasSgemm"));
  CHECK_FALSE(bans_call(bans, "cudaMalloc"));
}

TEST_CASE("a banned call is banned under its other name too") {
  const Bans bans = Lab().with("cases", "bans = { calls = ['cudaDeviceRes*'] }\ncases").bans;
  CHECK(bans_call(bans, "cudaThreadExit"));
  CHECK_FALSE(bans_call(bans, "cudaThreadSynchronize"));
}

TEST_CASE("hidden cases are for hidden groups, and have a seed of their own") {
  const Lab lab;
  const Lesson lesson = lab.with();
  CHECK_FALSE(load_hidden_cases(lesson));
  CHECK_THROWS_WITH(require_hidden_cases(lesson), has_text("solutions/lab-demo/hidden.toml"));
  const auto hidden = [&](const std::string& group, const std::string& size) {
    write_file(lab.paths.hidden_cases(),
               "cases = [{ group = '" + group + "', params = { n = " + size + " } }]");
    return load_hidden_cases(lesson).value();
  };
  CHECK_THROWS_WITH(hidden("right", "7"), has_text("needs `hidden = true`"));
  const HiddenCases cases = hidden("unseen", "7");
  CHECK(results::to_string(cases.lesson.cases(1).at(0).params) == "n = 7");
  CHECK(cases.lesson.budgets.empty());
  CHECK(cases.seed_for(1) != cases.seed_for(2));
  CHECK(cases.seed_for(1) != hidden("unseen", "8").seed_for(1));

  CHECK(is_hidden_file("solutions/lab-demo/Hidden-data/a.h"));
  CHECK_FALSE(is_hidden_file("solutions/hidden-markov/kernel.cu"));
}

TEST_CASE("a lab stands after its lesson, and the course does not wait for it") {
  const support::ScratchFolder root;
  const auto add = [&](const std::string& id, const std::string& text) {
    write_file(LessonPaths{root.path(), id}.definition(), text);
  };
  // Release 1 knew no labs, so its lab-1 is a lesson.
  for (const char* id : {"01-scan", "03-c", "lab-1"}) add(id, kLesson);
  add("lab-scan", "after = '01-scan'\n" + std::string(kLab));
  add("lab-early", "after = '02-unreleased'\n" + std::string(kLab));
  add("lab-a", kLab);
  const Course course(root.path());
  CHECK(support::join(course.lesson_ids(), " ") == "lab-1 01-scan lab-scan lab-early 03-c lab-a");
  CHECK(support::join(course.required_ids(), " ") == "lab-1 01-scan 03-c");
  CHECK(support::join(course.labs_after("01"), " ") == "lab-scan lab-early");
  CHECK_FALSE(course.lesson("lab-1").is_lab);
  CHECK(course.resolve("scan") == "01-scan");
  CHECK(course.resolve("early") == "lab-early");

  for (const std::string& id : course.required_ids()) {
    record_check(course, {.lesson = id, .status = results::Status::kPassed, .score = 3},
                 work_digest("", ""));
  }
  CHECK_FALSE(Progress(course).first_unfinished());
}

TEST_CASE("a lab's other files are edits of its solution, or of another file") {
  const Lab lab;
  write_file(lab.paths.solution_dir() / "plain.cu", "int c = 1;\n");
  const Solution solution = lab.solution(
      "plain = [{ name = 'p', file = 'plain.cu', replace = ['1', '2'], points = 60 }]\n"
      "right = [{ name = 'r', replace = ['1', '3'], add = '#define A' }]\n");
  CHECK(solution.plain.at(0).applied_to(solution.kernel) == "int c = 2;\n");
  CHECK(solution.right.at(0).applied_to(solution.kernel) == "#define A\nint a = 3, b = 3;\n");
  for (const auto& [notes, complaint] : std::map<std::string, std::string>{
           {"right = [{ name = 'r', replace = ['9', '3'] }]", "kernel.cu does not contain `9`"},
           {"right = [{ name = 'r', file = 'none.cu' }]", "there is no file"},
           {"right = [{ name = 'r' }]", "changes nothing"},
           {"plain = [{ name = 'p', file = 'plain.cu' }]", "give the `points`"}}) {
    CHECK_THROWS_WITH(lab.solution(notes), has_text(complaint));
  }
}

TEST_CASE("work on a lab is never moved, and is outdated only by a new signature") {
  const Lab lab;
  const auto release = [&](const std::string& starter) {
    lab.solution("", starter);
    regenerate_exercise(lab.with());
    return load_starters(lab.with());
  };
  const std::string first = "extern \"C\" void run(int n) {}\n";
  const std::string work = "#define TILE 16\n" + release(first).current.exercise_text("lab-demo");
  CHECK(release("#include <cstdio>\n" + first).origin_of(work).version == 2);

  const Starters starters = release("extern \"C\" void run(int n, int m) {}\n");
  CHECK(starters.origin_of(work).version == 1);
  CHECK_FALSE(starters.moved_forward(work));
  CHECK(starters.origin_of(support::replace_all(work, "int n", "int a, int b")).version == 3);
}

TEST_CASE("a whole file may hold anything but characters that are no C++") {
  CHECK(read_whole_file("#if 0\ndon't\n#endif\nint a;").follow_the_rule());
  CHECK(read_whole_file("#if 0\n#endif\nint a；").refused.at(0).line == 3);
  CHECK(read_whole_file(std::string(200'000, ' ')).unreadable);
}

}  // namespace
}  // namespace warpschool::course
