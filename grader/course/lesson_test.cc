#include "course/lesson.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "course/course.h"
#include "course/progress.h"
#include "course/run_records.h"
#include "course/solution.h"
#include "course/starters.h"
#include "course/work_files.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::course {
namespace {

using testing::has_text;

constexpr std::string_view kDefinition = R"(title = "Demo"
[rubric]
pass = 3
[[cases]]
row = "ordinary"
params = { rows = [1, 2], cols = [3, 4] }
[[cases]]
row = "boundary"
params = { n = "300..5000" }
)";

struct Demo {
  support::ScratchFolder scratch;
  LessonPaths paths{scratch.path(), "07-demo"};

  Demo() {
    support::write_file(paths.definition(), kDefinition);
    support::write_file(paths.solution_notes(), "");
  }

  Lesson with(const std::string& more) const {
    support::write_file(paths.definition(), std::string(kDefinition) + more);
    return load_lesson(paths);
  }

  void release(const std::string& solution) const {
    support::write_file(paths.solution_kernel(), solution);
    regenerate_exercise(load_lesson(paths));
  }
};

}  // namespace

TEST_CASE("formulas") {
  const results::Params params = {{"n", 10000}};
  CHECK(Formula{"(cdiv(n, 256) * 256 - n) * 4"}.evaluate(params) == 960);
  CHECK(Formula{"-2 ^ 2 + n % 256 - max(1, 1e1) / 4"}.evaluate(params) == 9.5);
  CHECK(Formula{"0 / 0"}.evaluate(params) == 0);
  CHECK(expand({"{{n}} / 3 = {{n / 3}}"}, params) == "10000 / 3 = 3333.33");
  CHECK_THROWS_WITH((Formula{"m + 1", "f", 4}.evaluate(params)),
                    "f:4: unknown name `m` in the formula `m + 1`");
  CHECK_THROWS_WITH(Formula{"(1"}.evaluate(params), has_text("a `)` is missing"));
}

TEST_CASE("cases are every combination, and a range is drawn from the seed") {
  const Lesson lesson = Demo().with("");
  const std::vector<Case> cases = lesson.cases(1);
  REQUIRE(cases.size() == 5);
  CHECK(results::to_string(cases[1].params) == "rows = 1, cols = 4");
  CHECK(cases[4].params == lesson.cases(1)[4].params);
  CHECK(cases[4].params != lesson.cases(2)[4].params);
  CHECK(cases[4].params[0].value >= 300);
  CHECK(cases[4].params[0].value <= 5000);
}

TEST_CASE("a range with a step gives each of its values, and no others") {
  const auto drawing = [](const std::string& range) {
    return Demo().with("[[cases]]\nrow = 'ordinary'\nparams = { n = '" + range + "' }");
  };
  const Lesson lesson = drawing("36..44 step 4");
  std::set<double> drawn;
  for (uint64_t seed = 1; seed <= 40; ++seed)
    drawn.insert(lesson.cases(seed).back().params[0].value);
  CHECK(drawn == std::set<double>{36, 40, 44});
  CHECK_THROWS_WITH(drawing("36..45 step 4"), has_text("steps of 4 do not lead from 36 to 45"));
  CHECK_THROWS_WITH(drawing("36..44 step 0"), has_text("steps of 0 do not lead"));
  CHECK_THROWS_WITH(drawing("36..44 step x"), has_text("or a range such as"));
}

TEST_CASE("a mistake in a lesson file names its line and cause") {
  const Demo demo;
  CHECK_THROWS_WITH(demo.with("debgu = true"),
                    has_text("lesson.toml:10: unknown key `debgu`; did you mean `debug`?"));
  CHECK_THROWS_WITH(demo.with("debug = 1"),
                    has_text("lesson.toml:10: `debug` must be true or false"));
  CHECK_THROWS_WITH(demo.with("[[budgets]]\nname = 'x'\ncase = 'big'"),
                    has_text("lesson.toml:12: no [[cases]] table has the name `big`"));
  CHECK_THROWS_WITH(demo.with("[[questions]]\nid = 'q'\nkind = 'text'\nprompt = '{{m}}'"),
                    has_text("lesson.toml:13: unknown name `m`"));
}

TEST_CASE("a budget holds in the cases that it names, or else in every ordinary one") {
  const Lesson lesson = Demo().with(R"([[cases]]
name = "edge"
row = "boundary"
costly = true
params = { n = 1 }
[[budgets]]
name = "everywhere"
measure = "span"
at_most = 1
[[budgets]]
name = "named"
case = ["edge"]
measure = "work"
at_most = 1
)");
  const std::vector<Case> cases = lesson.cases(1);
  CHECK(lesson.budgets.at(0).applies_to(cases.front()));
  CHECK_FALSE(lesson.budgets.at(0).applies_to(cases.back()));
  CHECK_FALSE(lesson.budgets.at(1).applies_to(cases.front()));
  CHECK(lesson.budgets.at(1).applies_to(cases.back()));
  CHECK(cases.back().costly);
  CHECK_THROWS_WITH(Demo().with("[[budgets]]\nname = 'x'\ncase = []"), has_text("names no case"));
}

TEST_CASE("a lesson can name its architecture") {
  const Demo demo;
  const auto arch_in = [&](const std::string& line) {
    support::write_file(demo.paths.definition(), line + std::string(kDefinition));
    return load_lesson(demo.paths).arch;
  };
  CHECK(arch_in("")->runs_on(90));
  CHECK(arch_in("arch = 'sm_90a'\n")->runs_on(90));
  CHECK_FALSE(arch_in("arch = 'sm_90a'\n")->runs_on(100));
  CHECK_THROWS_WITH(arch_in("arch = 'sm_70'\n"), has_text("sm_80 and sm_90a"));
}

TEST_CASE("a student's variant never changes between releases") {
  const Question question{.id = "q1", .variants = {{"n", {10, 11, 12, 13, 14, 15, 16}}}};
  CHECK(variant_of(question, "01-fill", "")[0].value == 10);
  CHECK(variant_of(question, "01-fill", "ada")[0].value == 15);
  CHECK(variant_of(question, "01-fill", "s1234567")[0].value == 16);
}

TEST_CASE("a lesson has several names, and a wrong one gets a suggestion") {
  const Demo demo;
  const Course course(demo.scratch.path());
  for (const char* name : {"07-demo", "07", "7", "Demo", "exercises/07-demo/kernel.cu"})
    CHECK(course.resolve(name) == "07-demo");
  CHECK_THROWS_WITH(course.resolve("dmeo"), "there is no lesson `dmeo`. Did you mean 07-demo?");
}

TEST_CASE("work on an older starter moves into the current one") {
  const Demo demo;
  demo.release("int f() { return /*[blank x]*/ 1 /*[end]*/; }\n");
  const std::string work =
      support::replace_all(support::read_file(demo.paths.kernel()), "______", "2 - 1");
  support::write_file(demo.paths.kernel(), work);
  CHECK_FALSE(load_starters(load_lesson(demo.paths)).moved_forward(work));

  demo.release("// Only a comment is new.\nint f() { return /*[blank x]*/ 1 /*[end]*/; }\n");
  CHECK(load_starters(load_lesson(demo.paths)).current.version == 1);

  demo.release("long f() { return /*[blank x]*/ 1 /*[end]*/ + 0; }\n");
  CHECK(support::read_file(demo.paths.kernel()) == work);
  fs::remove_all(demo.paths.solution_dir());
  CHECK(load_starters(load_lesson(demo.paths)).moved_forward(work) ==
        "long f() { return 2 - 1 + 0; }\n\n// Starter 07-demo, version 2.\n");
}

TEST_CASE("additions move into a newer starter, before the function that needs them") {
  const Demo demo;
  demo.release("struct S {};  // Given.\n// F.\nint f() { return /*[blank x]*/ 1 /*[end]*/; }\n");
  const std::string work =
      "#include <climits>\nstruct S {};\n#define TWO 2\nint twice(S) { return TWO; }\n"
      "int f() { return twice({}); }\nint last;\n// Starter 07-demo, version 1.\n";
  demo.release(
      "struct S {};  // Given.\n\n// F.\nlong f() { return /*[blank x]*/ 1 /*[end]*/; }\n"
      "extern \"C\" int g(int n) { return /*[blank y]*/ n /*[end]*/; }\n");
  const Starters starters = load_starters(load_lesson(demo.paths));
  CHECK(starters.moved_forward(work) ==
        "struct S {};  // Given.\n\n#include <climits>\n#define TWO 2\n"
        "int twice(S) { return TWO; }\n\n// F.\nlong f() { return twice({}); }\n"
        "extern \"C\" int g(int n) { return ______; }\n\nint last;\n\n"
        "// Starter 07-demo, version 2.\n");
  CHECK(starters.spans_new_since(starters.older.at(0)) == std::vector<std::string>{"y"});
  CHECK(starters.entries_new_since(starters.older.at(0)) == std::vector<std::string>{"g"});

  CHECK(starters.origin_of(support::replace_all(work, "int f", "char f")).version == 1);
  CHECK(starters.origin_of(work.substr(0, work.find("// Starter"))).version == 1);
  CHECK_THROWS_WITH(starters.origin_of("int h();\n// Starter 07-demo, version 3.\n"),
                    has_text("version 3 of the starter, and this course has only 2"));
}

TEST_CASE("work follows a renamed blank, and stays on its starter if a move would break it") {
  const Demo demo;
  demo.release(
      "int f(int trip) { int x = /*[blank old]*/ trip /*[end]*/; "
      "return x + /*[blank y]*/ 1 /*[end]*/; }\n");
  const std::string first = support::read_file(demo.paths.kernel());
  demo.release(
      "int f(int turn) { int x = /*[blank newer]*/ turn /*[end]*/; "
      "return x + /*[blank y]*/ 1 /*[end]*/; }\n");
  demo.release(
      "const int kOne = 1;\nint f(int turn) { int x = /*[blank newest]*/ turn /*[end]*/; "
      "return x + /*[blank y]*/ 1 /*[end]*/; }\n");
  const Starters starters = load_starters(load_lesson(demo.paths));
  const auto with_x = [&](const std::string& x) {
    return support::replace_all(first, "x = ______", "x = " + x);
  };
  CHECK(starters.spans_new_since(starters.older.at(0)).empty());
  CHECK(starters.moved_forward(with_x("int(2)")) ==
        "const int kOne = 1;\nint f(int turn) { int x = int(2); return x + ______; }\n\n"
        "// Starter 07-demo, version 3.\n");
  CHECK_FALSE(starters.moved_forward(with_x("2 * trip")));
  CHECK_FALSE(starters.moved_forward("#define TWICE (2 * trip)\n" + with_x("TWICE")));
  CHECK_FALSE(starters.moved_forward("const int kOne = 1;\n" + with_x("kOne")));
}

TEST_CASE("a filling under verify can add declarations, and leave a blank empty") {
  const Demo demo;
  support::write_file(demo.paths.solution_kernel(),
                      "int n;\nvoid f() { /*[blank x]*/ n = 1; /*[end]*/ }\n"
                      "void g() { /*[blank y]*/ n = 2; /*[end]*/ }\n");
  support::write_file(demo.paths.solution_notes(),
                      "[[right]]\nname = 'a'\nadd = 'int m;'\nfill = { x = '' }\n"
                      "[[right]]\nname = 'b'\nadd = { y = 'int m;' }\n");
  const Solution solution = load_solution(load_lesson(demo.paths)).value();
  CHECK(solution.right[0].applied_to(solution.kernel) ==
        "int n;\n\nint m;\nvoid f() {  }\nvoid g() { n = 2; }\n");
  CHECK(solution.right[1].applied_to(solution.kernel) ==
        "int n;\nvoid f() { n = 1; }\n\nint m;\nvoid g() { n = 2; }\n");
}

TEST_CASE("work is saved with no draft beside it, and a huge file is not read") {
  const Demo demo;
  const Course course(demo.scratch.path());
  const fs::path kernel = demo.paths.kernel();
  support::write_file(kernel, "old");
  fs::permissions(kernel, fs::perms::owner_all);
  support::write_file(demo.paths.exercise_dir() / ".kernel.cu.4242.tmp", "from a killed grader");
  const auto files = [&] {
    return std::distance(fs::directory_iterator(kernel.parent_path()), {});
  };
  save_work(course, kernel, "new");
  CHECK(files() == 1);
  CHECK(fs::status(kernel).permissions() == fs::perms::owner_all);

  if (::fork() == 0) {
    const rlimit none{0, 0}, tiny{100, 100};  // The kernel kills it half way through the write.
    ::setrlimit(RLIMIT_CORE, &none);
    ::setrlimit(RLIMIT_FSIZE, &tiny);
    std::signal(SIGXFSZ, SIG_DFL);
    save_work(course, kernel, std::string(1000, 'x'));
    ::_exit(0);
  }
  int status = 0;
  ::wait(&status);
  CHECK(WIFSIGNALED(status));
  CHECK(files() == 1);
  CHECK(read_work(kernel) == "new");

  fs::resize_file(kernel, uintmax_t{1} << 30);
  const std::string head = read_work(kernel).value();
  CHECK(head.size() == kMostWorkBytes + 1);
  CHECK(compare_with_starter({}, decode_kernel(head)).refused.at(0).message.id == "edit.too_long");
}

TEST_CASE("a pass lapses when the work changes, but not when it is saved another way") {
  const Demo demo;
  const Course course(demo.scratch.path());
  support::write_file(demo.paths.kernel(), "a\r\n");
  record_check(course, {.lesson = "07-demo", .status = results::Status::kPassed, .score = 10},
               work_digest("a\n", ""));
  CHECK(Progress(course).standing("07-demo") == Standing::kPassed);
  CHECK_FALSE(Progress(course).first_unfinished());
  support::write_file(demo.paths.kernel(), "b\n");
  CHECK(Progress(course).standing("07-demo") == Standing::kChanged);
}

TEST_CASE("progress and run records of schema 1 open whole") {
  const Demo demo;
  const Course course(demo.scratch.path());
  support::write_file(course.state_dir() / "progress.json",
                      R"({"schema": 1, "lessons": {"07-demo": {"hints": 2,
      "max_score": 10.0, "score": 8.5, "status": "passed", "work": "390feabc786e369e55b904251d643b52b52b691c60eb74a498ef7c6df993bf12"}}})");
  support::write_file(course.state_dir() / "runs.json",
                      R"({"schema": 1, "runs": [{"gb_per_s": 2900.0, "gpu": "card",
      "lesson": "07-demo", "median_ms": 0.25, "size": "n = 8", "tflops": 0.5}]})");
  CHECK(Progress(course).standing("07-demo") == Standing::kPassed);
  CHECK(Progress(course).of("07-demo").score == 8.5);
  CHECK(Progress(course).of("07-demo").hints == 2);
  CHECK(load_run_records(course.state_dir()).at(0).median_ms == 0.25);
}

TEST_CASE("a damaged progress file is set aside, and a newer one is left alone") {
  const Demo demo;
  const Course course(demo.scratch.path());
  const fs::path path = course.state_dir() / "progress.json";
  for (const char* damaged : {"{\"schema\": 1, \"less", "{\"schema\": 1, \"lessons\": []}", ""}) {
    support::write_file(path, damaged);
    record_hints(course, "07-demo", 2);
    CHECK(Progress(course).of("07-demo").hints == 2);
    CHECK(support::read_file(path.string() + ".damaged") == damaged);
    fs::remove(path.string() + ".damaged");
  }
  support::write_file(path, "{\"schema\": 2}");
  CHECK_THROWS_WITH(record_hints(course, "07-demo", 3), has_text("update the grader"));
  CHECK(support::read_file(path) == "{\"schema\": 2}");
}

TEST_CASE("graders that write at once lose nothing") {
  const Demo demo;
  const Course course(demo.scratch.path());
  constexpr int kWriters = 8;
  for (int writer = 1; writer <= kWriters; ++writer) {
    if (::fork() != 0) continue;
    record_hints(course, std::to_string(writer), writer);
    ::_exit(0);
  }
  while (::wait(nullptr) > 0) continue;
  for (int writer = 1; writer <= kWriters; ++writer)
    CHECK(Progress(course).of(std::to_string(writer)).hints == writer);
}

}  // namespace warpschool::course
