#include <nlohmann/json.hpp>

#include "execution/sandbox/process.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/scoped.h"
#include "testing/scratch_course.h"

namespace warpschool::authoring {
namespace {

using Json = nlohmann::json;
using testing::has_text;

constexpr const char* kSeed = "918273645";

// Gradescope's folders, on a machine with its memory and without Landlock.
class Container {
 public:
  explicit Container(const fs::path& zip) : root_(scratch_.path() / "autograder") {
    fs::permissions(scratch_.path(), static_cast<fs::perms>(0755));
    // As an unpacker that keeps no modes would leave them.
    shell("mkdir -p autograder/source; cd autograder/source; cmake -E tar xf " +
          support::shell_word(zip) + "; chmod -R a+rX ..; cp run_autograder ..");
    run("source/setup.sh");
  }

  const fs::path& root() const { return root_; }

  // `upload` is a command that fills the submission's folder.
  Json grade(const std::string& upload) const {
    shell("cd autograder; rm -rf submission results; mkdir submission; cd submission; " + upload);
    run("run_autograder");
    return Json::parse(support::read_file(root_ / "results/results.json"));
  }

 private:
  void shell(const std::string& command) const {
    REQUIRE(testing::run_shell("set -e; " + command, scratch_.path()).exit_code == 0);
  }

  void run(const std::string& script) const {
    std::map<std::string, std::string> environment = sandbox::inherited_environment();
    environment["PATH"].insert(0, testing::grader_program().parent_path().string() + ":");
    environment["AUTOGRADER_ROOT"] = root_;
    environment["GRADER_CACHE_DIR"] = testing::shared_cache_dir();
    const sandbox::Ending ending =
        sandbox::run({.argv = {"bash", root_ / script},
                      .environment = environment,
                      .folder = root_,
                      .policy = {.confined = false, .limits = {.memory_bytes = 768'000'000}}});
    INFO(script << " " << sandbox::describe(ending) << "\n" << ending.out << ending.err);
    REQUIRE(ending.succeeded());
  }

  support::ScratchFolder scratch_;
  fs::path root_;
  testing::ScopedVariable without_{"GRADER_SANDBOX_WITHOUT", "landlock"};
};

std::string before_deadline(Json results) {
  std::erase_if(results["tests"].get_ref<Json::array_t&>(),
                [](const Json& test) { return test["visibility"] != "visible"; });
  return results.dump();
}

double total(const Json& results) {
  double sum = 0;
  for (const Json& test : results["tests"]) sum += test["score"].get<double>();
  return sum;
}

bool is_contained_without_landlock() {
  const testing::ScopedVariable without("GRADER_SANDBOX_WITHOUT", "landlock");
  return sandbox::probe_containment().level() == sandbox::Level::kFileModes;
}

std::string answers(const std::string& chain) {
  return "format = 1\n[explain]\nanswer = 168\nbecause = 'p'\n[q1]\nanswer = '" + chain +
         "'\n[q2]\nanswer = 'b'\nbecause = 's'\n[q3]\nanswer = 11376\nbecause = 'q'\n";
}

TEST_CASE("the Gradescope zip grades, hides the questions' marks, and flags what is no mark") {
  if (!is_contained_without_landlock()) SKIP_TEST("needs root, and a grader that all may read");
  const testing::ScratchCourse course;
  REQUIRE(course.run(std::string("grader package gradescope --seed ") + kSeed).exit_code == 0);
  const Container container(course.root() / "autograder.zip");
  const std::string kernel = "exercises/02-vector-add/kernel.cu";
  const std::string sheet = "exercises/02-vector-add/answers.toml";
  const std::string two_files = "cp " + support::shell_word(course.root() / kernel) + " " +
                                support::shell_word(course.root() / sheet) + " .";

  // It launches too few blocks unless it can reach a public file, and cannot reach the keys.
  const auto can_reach = [&](const std::string& file) {
    return "(realpath(\"" + (container.root() / "source" / file).string() + "\", 0) != 0)";
  };
  course.edit(kernel, "______", "offset < n");
  course.edit(kernel, "______", "mask ? x[offset] + y[offset] : 0.0f");
  course.edit(kernel, "______",
              "(n + 1023) / 1024 * " + can_reach("setup.sh") + " * !" +
                  can_reach("private/course/solutions/02-vector-add/keys.toml"));
  course.write(sheet, answers("b f e a"));
  const Json right = container.grade(two_files);
  INFO(right.dump(2));
  CHECK(total(right) == 10);
  CHECK(right["output_format"] == "text");
  CHECK_FALSE(right.contains("score"));
  CHECK_THAT(right.dump(), has_text("01-fill: missing") && !has_text("NEEDS REVIEW"));

  // Its answers have no id, and the same kernel is compiled already.
  const fs::path metadata = container.root() / "submission_metadata.json";
  support::write_file(metadata, R"({"users": [{"sid": "s1001", "email": "a@example.org"}]})");
  CHECK_THAT(
      before_deadline(container.grade(two_files)),
      has_text("NEEDS REVIEW: the answers have no student id, and the upload is from s1001"));
  fs::remove(metadata);
  CHECK_THAT(course.run("grader package gradescope --minutes 41").err, has_text("at most 40"));

  course.write(sheet, answers("d f e a"));
  const Json vetoed = container.grade(two_files);
  CHECK(before_deadline(vetoed) == before_deadline(right));
  CHECK(total(vetoed) >= 8);
  CHECK_THAT(vetoed.dump(), has_text("NEEDS REVIEW: veto") && has_text("is asynchronous"));

  course.edit("exercises/01-fill/kernel.cu", "______", "threadIdx.x");
  REQUIRE(course.run("grader submit").exit_code == 0);
  const Json both =
      container.grade("cp " + support::shell_word(course.root() / "submission.zip") + " .");
  CHECK(total(both) == total(vetoed));
  CHECK_THAT(before_deadline(both), has_text("never written") && has_text("02-vector-add: code"));
  CHECK_THAT(both.dump(), !has_text(kSeed));

  const std::string doubled = two_files + "; cp kernel.cu other.cu; echo '// 2' >>other.cu";
  CHECK_THAT(before_deadline(container.grade(doubled)),
             has_text("02-vector-add: NOT GRADED") && has_text("either could be"));
  const testing::ScopedVariable uncontained("GRADER_SANDBOX_WITHOUT", "landlock,user");
  CHECK_THAT(before_deadline(container.grade(two_files)),
             has_text("01-fill: NOT GRADED") && has_text("NEEDS REVIEW"));
}

}  // namespace
}  // namespace warpschool::authoring
