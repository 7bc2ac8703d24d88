#include <fmt/format.h>

#include "cli/class_output.h"
#include "cli/context.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/likeness.h"
#include "teaching/classroom/output.h"

namespace warpschool::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  if (arguments.words.size() != 2)
    throw support::UsageError("name the folder that `class grade` wrote, then one lesson");
  const classroom::ClassFolder folder = classroom::ClassFolder::open(arguments.words[0]);
  const support::FileLock lock = folder.lock();
  classroom::ClassRecord record = folder.load();
  const course::Lesson lesson =
      course_of(arguments).lesson(record.column_named(arguments.words[1]).lesson);
  record.compared.insert(lesson.id());
  classroom::find_twins(record, folder.store(), lesson);
  folder.save(record);

  std::vector<results::ClassNote> twins = classroom::write_output(folder, record).twins;
  std::erase_if(twins, [&](const results::ClassNote& note) { return note.lesson != lesson.id(); });
  print_class_notes(kTwinsHeading, twins, twins.size());
  fmt::print("{}\n", twins.empty()
                         ? "No two kernels are the same except for names, comments and layout."
                         : "No mark has changed. With few blanks, right answers are often alike.");
  fmt::print(
      "\nFor a closer look, change to {} and run one of:\n"
      "  java -jar jplag.jar -l c -bc base submissions\n"
      "  dolos run -l cpp --ignore base/kernel.cpp submissions/*/kernel.cpp\n"
      "  moss -l cc -d -b base/kernel.cpp submissions/*/kernel.cpp\n",
      support::shell_word(
          course::shown_path(classroom::write_for_detectors(folder, record, lesson))));
  if (const course::Lesson triton =
          course_of(arguments).in(results::Language::kTriton).lesson(lesson.id());
      triton.is_triton() && record.has_triton_work()) {
    fmt::print(
        "\nFor the work in Triton, change to {} and run one of:\n"
        "  java -jar jplag.jar -l python3 -bc base submissions\n"
        "  dolos run -l python --ignore base/kernel.py submissions/*/kernel.py\n"
        "  moss -l python -d -b base/kernel.py submissions/*/kernel.py\n",
        support::shell_word(
            course::shown_path(classroom::write_for_detectors(folder, record, triton))));
  }
  return ExitCode::kPassed;
}

const Registration kCompare({
    .name = "class compare",
    .audience = Audience::kInstructor,
    .words = "DIR LESSON",
    .summary = "List possible copies; export for JPlag, Dolos or MOSS",
    .examples = {"class compare week1-graded 17"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
