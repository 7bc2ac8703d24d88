#include <fmt/format.h>

#include "cli/context.h"
#include "report/html.h"
#include "report/terminal.h"
#include "study/run_details.h"
#include "support/encoding.h"

namespace warpschool::cli {
namespace {

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  if (lesson.is_triton()) offer_triton(course, arguments);
  grading::CheckOptions options = check_options_of(arguments);
  options.record_launches = true;
  const study::WorkChoice choice = work_choice_of(arguments);
  report::RunDetails details =
      study::run_details(course, lesson, study::check_lesson(course, lesson, choice, options));
  details.is_solution = choice.solution;
  details.answers_are_keys = choice.solution && !choice.answers;

  const std::string name = lesson.id() + (lesson.is_triton() ? "-triton.html" : ".html");
  fs::path output = fs::absolute(
      arguments.value("output").value_or((course.state_dir() / "reports" / name).string()));
  if (fs::is_directory(output)) output /= name;
  support::write_file_atomically(output, report::run_page_html(details));
  fmt::print("{}Open the report in a browser:\n  file://{}\n",
             report::wrap(support::printable(report::verdict_text(details.card))),
             report::url_of_path(output.lexically_normal().string()));
  return details.card.status == results::Status::kNotGraded ? ExitCode::kNotGraded
                                                            : ExitCode::kPassed;
}

const Registration kReport({
    .name = "report",
    .words = "[LESSON]",
    .summary = "Draw what your kernel did, as one HTML page",
    .options = {{"output", "F", "Write this file instead of .grader/reports/ID.html"},
                {"solution", "", "Report on the solution instead"},
                {"file", "F", "Report on this kernel instead"},
                {"answers", "F", "Grade this answers file instead"},
                {"backend", "NAME", "sim, gpu, or auto: the simulator, and a GPU if there is one"},
                {"seed", "N", "Use other random inputs and sizes"},
                {"practice", "", "Allow any edit, and give no score"},
                {"param", "NAME=N", "With --practice: draw one case, of this size"}},
    .examples = {"report 01", "report 02 --practice --param n=300 --output tail.html"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
