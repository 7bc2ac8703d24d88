// A term, as the docs describe it: a course, an exercise of the instructor's own, a class with
// late, copied and group work, marks, and both LMS formats.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/text.h"
#include "support/zip.h"
#include "teaching/classroom/sheet.h"
#include "testing/catch.h"
#include "testing/classes/generated_class.h"
#include "testing/edition.h"
#include "testing/guide.h"
#include "testing/paths.h"
#include "testing/scratch_course.h"

namespace warpschool::classes {
namespace {

using testing::has_text;

constexpr const char* kLabGuide = "docs/authoring-labs.md";

// All that the term needs to know of an exercise. The marks below take it to be worth 12 points: 3
// for the code, 7 for questions with keys, and 2 for the question `why`.
struct Exercise {
  std::string id;
  std::string authoring;  // Commands that write it.
  // Three kernels, of which two are compiled: a right one, the same under another comment and
  // layout, and the untouched starter.
  std::map<std::string, std::string> right;
  std::map<std::string, std::string> copied;
  std::map<std::string, std::string> untouched;
  std::string keyless_answers;
};

const Exercise kLesson = {.id = "02-square",
                          .authoring =
                              "./grade new square\n"
                              "printf '[[questions]]\\nid = \"why\"\\nkind = \"text\"\\npoints = "
                              "2\\nprompt = \"Why?\"\\n'"
                              " >>lessons/02-square/lesson.toml",
                          .right = {{"blocks", "(n - 1) / kThreads + 1"}},
                          .copied = {{"blocks", "/* My own. */ (n-1)/kThreads+1"}},
                          .untouched = {{"blocks", "______"}, {"value", "______"}},
                          .keyless_answers = "[why]\nanswer = \"Spare threads.\"\n"};

class Term {
 public:
  explicit Term(Exercise exercise = {}) : exercise_(std::move(exercise)) {
    testing::skip_if_withheld("solutions/public.toml");
    release_.write("solutions/public.toml",
                   support::read_file(testing::source_dir() / "solutions/public.toml"));
    release_.write(kLabGuide, support::read_file(testing::source_dir() / kLabGuide));
    REQUIRE(release_.run("grader init ../term").exit_code == 0);
  }

  std::string must(const std::string& command) const {
    const testing::ShellResult result = testing::run_shell(
        "set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test\n" +
            command,
        root_);
    INFO(command << "\n" << result.out << result.err);
    REQUIRE(result.exit_code == 0);
    return result.out;
  }

  std::string read(const std::string& file) const { return support::read_file(root_ / file); }
  void write(const std::string& file, const std::string& text) const {
    support::write_file(root_ / file, text);
  }

  // The zip of a student's two files.
  std::string work(const std::string& student,
                   const std::map<std::string, std::string>& fillings) const {
    const course::Lesson lesson = course::Course(root_).lesson(exercise_.id);
    const std::string answers = solved(lesson, student).answers;
    const std::string folder = "exercises/" + exercise_.id;
    return support::zip_of({{folder + "/kernel.cu", solved(lesson, "", fillings).kernel},
                            {folder + "/answers.toml", answers + exercise_.keyless_answers}});
  }

 private:
  Exercise exercise_;
  testing::ScratchCourse release_{{"01-fill"}};
  fs::path root_ = release_.root().parent_path() / "term";
};

std::string canvas_sheet(const std::string& id, const std::vector<std::string>& marks) {
  std::string text = fmt::format(
      "LastName,FirstName,ID,SIS User ID,Section,{0} (7),Quiz on {0} (8)\n    Points "
      "Possible,,,,,24.00,5.00\n",
      id);
  for (size_t i = 0; i < marks.size(); ++i)
    text += fmt::format("S,{0},10{0},s100{0},A,{1},4.00\n", i + 1, marks[i]);
  return text;
}

std::string moodle_sheet(const std::vector<std::pair<std::string, std::string>>& marks) {
  std::string text =
      "Identifier;Full name;ID number;Status;Grade;Maximum Grade;Feedback comments\n";
  // The participants' numbers are other students' in Canvas.
  for (size_t i = 0; i < marks.size(); ++i)
    text += fmt::format("Participant 10{1};S {0};s100{0};-;{2};120,00;{3}\n", i + 1,
                        marks.size() - i, marks[i].first, marks[i].second);
  return text;
}

void run_term(const Exercise& exercise) {
  const Term term(exercise);
  const std::string& id = exercise.id;
  term.write("grades.csv", canvas_sheet(id, {"", "", "", "", "", "EX", ""}));
  term.must(exercise.authoring + "\n./grade verify --fix --quick " + id +
            "\ngit init -qb main; git add -A; git commit -qm work");
  CHECK_THAT(term.must("./grade publish --withhold-keys --lessons " + id), has_text("grades.csv"));
  CHECK_THAT(term.must("git ls-tree --name-only student . exercises/"),
             has_text("\ngrade\n") && has_text("exercises/" + id) && !has_text("grades.csv") &&
                 !has_text("01-fill"));

  CHECK(term.must("git diff --name-only main student -- grade grader CMake*").empty());

  // s1002 copies s1001, and s1003 hands in for a group with s1004. s1007 hands in nothing.
  term.write("week.zip",
             support::zip_of({{"s1_101_901_work.zip", term.work("s1001", exercise.right)},
                              {"s2_LATE_102_902_work.zip", term.work("s1002", exercise.copied)},
                              {"red_LATE_103_903_work.zip", term.work("s1003", exercise.untouched)},
                              {"s5_LATE_105_905_work.zip", term.work("s1005", exercise.untouched)},
                              {"s6_106_906_work.zip", term.work("s1006", exercise.untouched)}}));
  term.write("groups.csv", "student,group\ns1003,Red\ns1004,Red\n");
  term.write("dates.csv",
             "student,submitted,extension\ns1002,2026-10-07 08:00,\ns1003,2026-10-07 "
             "08:00,\ns1004,,2 days\n");
  const std::string grade = "./grade class grade week.zip --allow-uncontained";
  CHECK_THAT(term.must(grade + " --lessons " + id +
                       " --roster grades.csv --groups groups.csv --dates dates.csv "
                       "--due '2026-10-05 23:59' --late-penalty 10%/day"),
             has_text("s5_105 " + id + " late:") && has_text("S, 7 (107) is on the roster") &&
                 !has_text("The same"));
  CHECK_THAT(term.must("./grade class compare week-graded " + id),
             has_text("(1):\n  - " + id + ": s1_101, s2_102\n"));
  CHECK(term.must("cd week-graded/compare/" + id + "; cmp base/kernel.cpp ../../../exercises/" +
                  id + "/kernel.cu; ls submissions") ==
        "red_103\ns1_101\ns2_102\ns5_105\ns6_106\n");

  term.must("./grade class mark week-graded --output marks.csv");
  classroom::Sheet marks = classroom::Sheet::parse(term.read("marks.csv"), "");
  for (classroom::Row& row : marks.rows) {
    if (row[3] == "why") row[7] = row[0] == "s1_101" ? "2" : "1";
    if (row[3] == "late") row[7] = "0.5";
  }
  term.write("marks.csv", marks.to_csv());
  CHECK_THAT(term.must("./grade class mark week-graded --from marks.csv"),
             has_text("Took 6 marks") && has_text("Nothing is waiting"));
  term.must("./grade class mark week-graded s1002 " + id +
            " deduction --points 3 --comment Copied\n"
            "./grade class mark week-graded s1004 " +
            id + " bonus --points 1");

  // A second run remembers the sheets, the policy, the marks and the comparison.
  CHECK_THAT(term.must(grade), has_text("s1_101, s2_102"));
  CHECK_THAT(term.read("week-graded/feedback/s2_102.html"),
             has_text("Handed in 1 day 8 hours late.") && has_text("-2.4 for late work") &&
                 !has_text("s1_101"));

  // Nobody answers the reading, which is worth 2. So: 10; 9 - 2.4 - 3; 6 + 1, twice; 6 - 0.5; 6.
  term.must("./grade class export week-graded grades.csv --output canvas.csv");
  CHECK(term.read("canvas.csv") == canvas_sheet(id, {"20", "7.2", "14", "14", "11", "EX", ""}));
  term.write("worksheet.csv", moodle_sheet(std::vector<std::pair<std::string, std::string>>(7)));
  term.must("./grade class export week-graded worksheet.csv --output moodle.csv");
  CHECK(term.read("moodle.csv") ==
        moodle_sheet({{"100", id + ": 10/12"},
                      {"36", id + ": 3,6/12 (-2,4 for late work) (-3 deduction: Copied)"},
                      {"70", id + ": 7/12 (+1 bonus)"},
                      {"70", id + ": 7/12 (+1 bonus)"},
                      {"55", id + ": 5,5/12 (-0,5 for late work)"},
                      {"60", id + ": 6/12"},
                      {}}));
}

TEST_CASE("a term with late, copied and group work ends with every cell right in both LMSs") {
  run_term(kLesson);
}

// The guide's lab, solved and then edited.
std::string lab_work(const Term& term, const std::string& student,
                     const std::vector<std::pair<std::string, std::string>>& edits) {
  std::string kernel = term.read("solutions/lab-count/kernel.cu");
  for (const auto& [from, to] : edits) {
    REQUIRE_THAT(kernel, has_text(from));
    kernel = support::replace_all(kernel, from, to);
  }
  return support::zip_of(
      {{"kernel.cu", kernel}, {"answers.toml", fmt::format("student = \"{}\"\n", student)}});
}

void check_hidden_cases_stay_back(const Term& term) {
  term.must("./grade publish --reveal all --include solutions/lab-count/hidden.toml");
  CHECK_THAT(term.must("git log -p student solutions -- lessons solutions exercises"),
             has_text("b/solutions/lab-count/kernel.cu") && !has_text("31337"));
  // The two other ways for them, or for the solution under another name, to slip out.
  CHECK_THAT(
      term.must("cd solutions/lab-count; cp hidden.toml old.toml; cp hidden.toml "
                "../../lessons/lab-count/; tail -n 15 kernel.cu >../../lessons/lab-count/host.cu\n"
                "cd ../..; git add lessons solutions; git commit -qm slip\n"
                "if ./grade publish 2>&1; then false; fi; git reset -q --hard HEAD~"),
      has_text("solutions/lab-count/old.toml:1: the hidden cases of lab-count") &&
          has_text("lessons/lab-count/hidden.toml:1: the hidden cases") &&
          has_text("lessons/lab-count/host.cu:1: part of the solution"));
  CHECK_THAT(term.must("./grade class grade week.zip --course ../student --output ../no "
                       "--allow-uncontained 2>&1 || true"),
             has_text("has hidden groups"));
}

// `work` fails a hidden case and prints its size.
void check_gradescope(const Term& term, const std::string& work) {
  term.write("../scope/submission/work.zip", work);
  term.must(
      "./grade package gradescope lab-count --allow-uncontained --output ../scope\n"
      "cd ../scope; mkdir source; (cd source; cmake -E tar xf ../autograder.zip private)\n"
      "grader package autograde .");
  const std::string results = term.read("../scope/results/results.json");
  CHECK_THAT(results, !has_text("31337"));
  std::map<std::string, std::pair<double, std::string>> by_visibility;
  const nlohmann::json json = nlohmann::json::parse(results);
  for (const nlohmann::json& test : json["tests"]) {
    auto& [points, text] = by_visibility[test["visibility"]];
    points += test["score"].get<double>();
    text += test["status"].get<std::string>() + test["output"].get<std::string>();
  }
  CHECK(by_visibility["visible"].first == 80);
  CHECK_THAT(by_visibility["visible"].second, !has_text("fail") && !has_text("2 of 3"));
  CHECK(by_visibility["after_due_date"].first == 13.33);
  CHECK_THAT(by_visibility["after_due_date"].second, has_text("fails: wrong-result"));
}

void check_lab_feedback(const Term& term) {
  CHECK_THAT(term.read("week-graded/feedback/s5_105.html"),
             has_text("fails: wrong-result") && !has_text("seed"));
  CHECK(term.must("grep -rlE '(saw|n =) (31337|1777)|\"n\":(31337|1777)' week-graded || true")
            .empty());

  // A seed in the feedback gives that student's own inputs, and nobody else has it.
  const nlohmann::json book = nlohmann::json::parse(term.read("week-graded/gradebook.json"));
  std::set<uint64_t> seeds = {
      nlohmann::json::parse(term.read("week-graded/data/class.json"))["seed"].get<uint64_t>()};
  for (const nlohmann::json& student : book["students"])
    seeds.insert(student["lessons"]["lab-count"]["seed"].get<uint64_t>());
  CHECK(seeds.size() == 6);
  const std::string feedback = term.read("week-graded/feedback/red_103.txt");
  const size_t command = feedback.find("./grade check");
  REQUIRE(command != std::string::npos);
  const std::string again =
      term.must("cd ../student; cmake -E tar xf ../red.zip; cd ../term\n" +
                feedback.substr(command, feedback.find('\n', command) - command) +
                " --backend sim --course ../student --file ../student/kernel.cu");
  const auto first_case = [](const std::string& text) {
    return text.substr(text.find("with n"), 13);
  };
  CHECK(first_case(again) == first_case(feedback));
}

TEST_CASE("a lab of 100 points goes from the guide to both LMSs, and its hidden cases nowhere") {
  const Term term;
  CHECK_THAT(term.must(testing::shell_blocks_of(term.read(kLabGuide))),
             has_text("1 of 1 lesson verified.") &&
                 has_text("80/100, passed. Your instructor will grade 20 more points."));

  // s1001 solved it in the clone, and s1002 copied that. The group Red forgets a cudaFree, s1005's
  // grid is too small for a hidden case, and s1006 breaks the ban.
  term.write("../red.zip", lab_work(term, "s1003", {{"cudaFree(device_x);", ""}}));
  const std::string small_grid =
      lab_work(term, "s1005",
               {{"n / kThreads + 1", "min(n / kThreads + 1, 64)"},
                {"constexpr", "#include <cstdio>\nconstexpr"},
                {"return error;", "printf(\"saw %d\\n\", n);\n  return error;"}});
  term.write(
      "week.zip",
      support::zip_of(
          {{"s1_101_901_s1001.zip", term.read("../s1001.zip")},
           {"s2_LATE_102_902_work.zip",
            lab_work(term, "s1002", {{"found", "hits"}, {"  cudaFree", "// Mine.\ncudaFree"}})},
           {"red_LATE_103_903_work.zip", term.read("../red.zip")},
           {"s5_105_905_work.zip", small_grid},
           {"s6_106_906_work.zip",
            lab_work(term, "s1006", {{"constexpr", "#include <thrust/version.h>\nconstexpr"}})}}));
  const std::string id = "lab-count";
  const auto canvas = [&](const std::vector<std::string>& marks) {
    return support::replace_all(canvas_sheet(id, marks), "24.00", "100.00");
  };
  term.write("grades.csv", canvas(std::vector<std::string>(7)));
  term.write("groups.csv", "student,group\ns1003,Red\ns1004,Red\n");
  term.write("dates.csv",
             "student,submitted,extension\ns1002,2026-10-07 08:00,\ns1003,2026-10-07 "
             "08:00,\ns1004,,2 days\n");
  CHECK_THAT(term.must("./grade class grade week.zip --allow-uncontained --lessons lab-count "
                       "--roster grades.csv --groups groups.csv --dates dates.csv "
                       "--due '2026-10-05 23:59' --late-penalty 10%/day"),
             has_text("(1):\n  - lab-count: s1_101, s2_102\n"));
  check_lab_feedback(term);
  term.must(
      "./grade class mark week-graded s1002 lab-count deduction --points 25 --comment Copied\n"
      "./grade class mark week-graded s1003 lab-count tidy --points 2.5");

  term.must("./grade class export week-graded grades.csv --output canvas.csv");
  CHECK(term.read("canvas.csv") == canvas({"100", "55", "92.5", "92.5", "93.33", "0", ""}));
  term.write("worksheet.csv", moodle_sheet(std::vector<std::pair<std::string, std::string>>(7)));
  term.must("./grade class export week-graded worksheet.csv --output moodle.csv");
  CHECK(term.read("moodle.csv") ==
        moodle_sheet({{"120", id + ": 100/100"},
                      {"66", id + ": 55/100 (-20 for late work) (-25 deduction: Copied)"},
                      {"111", id + ": 92,5/100"},
                      {"111", id + ": 92,5/100"},
                      {"112", id + ": 93,33/100"},
                      {"0", id + ": 0/100"},
                      {}}));

  check_gradescope(term, small_grid);
  check_hidden_cases_stay_back(term);
}

}  // namespace
}  // namespace warpschool::classes
