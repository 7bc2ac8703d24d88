#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/autograder.h"
#include "teaching/authoring/course_copy.h"
#include "teaching/classroom/class_folder.h"

namespace warpschool::cli {
namespace {

using support::UsageError;

constexpr int64_t kMostMinutes = 40;

// The one named; else this grader's own; else the course.
fs::path checkout_of(const Arguments& arguments, const course::Course& course) {
  std::vector<fs::path> places = {authoring::installed_course(), support::installed_path("../.."),
                                  course.root()};
  if (const auto named = arguments.value("source")) places = {*named};
  if (const auto checkout = authoring::first_checkout(places)) return *checkout;
  throw UsageError(
      "Gradescope builds the grader from its sources. Name a checkout of warpschool with "
      "--source DIR.");
}

ExitCode package(const Arguments& arguments) {
  const course::Course course = course_of(arguments);
  authoring::Assignment assignment{
      .lessons = arguments.words.empty() ? course.lesson_ids() : lesson_ids_of(course, arguments),
      .seed = classroom::secret_seed(),
      .allow_uncontained = arguments.has("allow-uncontained"),
      .language = only_language_of(arguments).value_or(""),
      .installs_triton = arguments.has("triton") || arguments.has("any-language")};
  if (assignment.lessons.empty()) throw UsageError("this course has no lessons yet");
  if (const auto seed = arguments.integer("seed")) assignment.seed = static_cast<uint64_t>(*seed);
  assignment.minutes = arguments.integer("minutes", 1).value_or(assignment.minutes);
  if (assignment.minutes > kMostMinutes)
    throw UsageError(
        fmt::format("--minutes takes at most {}, Gradescope's longest timeout", kMostMinutes));
  const std::string zip =
      authoring::autograder_zip(course, assignment, checkout_of(arguments, course));

  fs::path output = arguments.value("output").value_or("autograder.zip");
  if (fs::is_directory(output)) output /= "autograder.zip";
  if (fs::exists(output) && !confirm(arguments, fmt::format("Replace {}?", output.string())))
    return ExitCode::kNotPassed;
  support::write_file_atomically(fs::absolute(output), zip);
  fs::permissions(output, fs::perms::owner_read | fs::perms::owner_write);

  double points = 0;
  for (const std::string& id : assignment.lessons) points += course.lesson(id).max_score();
  fmt::print(
      "Packed {} into {}. Upload it to a programming assignment of {} {}.\n"
      "It holds the solutions and the keys, so do not give it to students.\n"
      "Its secret seed is {}: as --seed, it gives `package` and `class grade` the same cases.\n",
      support::counted(assignment.lessons.size(), "lesson"), output.string(), points,
      points == 1 ? "point" : "points", assignment.seed);
  const auto has_triton = [&](const std::string& id) { return course.exercises(id).size() > 1; };
  if (!only_language_of(arguments) && std::ranges::any_of(assignment.lessons, has_triton))
    fmt::print(
        "Work in Triton will wait for you, ungraded. To grade it too, add --any-language.\n");
  return ExitCode::kPassed;
}

ExitCode autograde(const Arguments& arguments) {
  if (arguments.words.size() != 1) throw UsageError("name one folder, such as /autograder");
  authoring::autograde(fs::absolute(arguments.words[0]));
  return ExitCode::kPassed;
}

const Registration kGradescope({
    .name = "package gradescope",
    .audience = Audience::kInstructor,
    .words = "[LESSON...]",
    .summary = "Make an autograder zip for Gradescope",
    .options = {{"output", "F", "Write this file instead of autograder.zip"},
                {"seed", "N", "Use this seed instead of a new secret one"},
                {"minutes", "N", "The assignment's autograder timeout (10)"},
                {"source", "DIR", "The checkout of warpschool to build there"},
                {"any-language", "", "Install Triton there, and take either language"},
                {"triton", "", "Install Triton there, and take only work in Triton"},
                {"cuda", "", "Take only work in CUDA"},
                {"allow-uncontained", "", "Grade even if there is no sandbox there"}},
    .examples = {"package gradescope 01 02 --output week1.zip"},
    .run = package,
});

const Registration kAutograde({
    .name = "package autograde",
    .audience = Audience::kInstructor,
    .words = "DIR",
    .summary = "Grade one Gradescope upload; the zip runs this",
    .examples = {"package autograde /autograder"},
    .run = autograde,
});

}  // namespace
}  // namespace warpschool::cli
