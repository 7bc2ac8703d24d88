#include <fmt/format.h>

#include "cli/context.h"
#include "grading/kernel_check.h"
#include "report/html.h"
#include "report/run_page.h"
#include "report/terminal.h"
#include "study/tools/bench.h"
#include "study/tools/listing.h"
#include "study/tools/triton_listing.h"
#include "support/encoding.h"
#include "support/errors.h"

namespace warpschool::cli {
namespace {

// In CUDA, the check has just compiled the same library, so this comes from the cache.
std::vector<results::KernelListing> kernels_of(const course::Course& course,
                                               const course::Lesson& lesson,
                                               const results::Scorecard& card) {
  if (card.code.evidence == results::Evidence::kStatic) return {};
  const toolchain::Toolchain toolchain(course.cache_dir());
  if (lesson.is_triton()) {
    const tools::Workbench workbench{.lesson = lesson,
                                     .toolchain = toolchain,
                                     .subject = {grading::compiled_source(lesson, card)},
                                     .python = grading::python_for(lesson, course.cache_dir())};
    return tools::list_triton_kernels(
               workbench,
               {.cases = {card.code.shown_case}, .seed = card.seed, .shown_text = card.source})
        .kernels;
  }
  return tools::list_kernels(
      {card.file, card.source},
      toolchain.library(grading::compiled_source(lesson, card), grading::code_options(lesson))
          .finish());
}

void add_saved_sweep(const course::Course& course, report::RunDetails& run) {
  const fs::path path =
      tools::saved_sweep_path(course.state_dir(), run.card.lesson, run.card.language);
  try {
    if (const auto text = support::read_file_if_present(path)) {
      run.sweep = results::sweep_from_json(*text);
    }
  } catch (const support::ToolError& error) {
    run.card.code.notices.push_back(
        fmt::format("{} is left out: {}", course::shown_path(path), error.what()));
  }
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const course::Lesson lesson = lesson_of(course, arguments);
  if (lesson.is_triton()) offer_triton(course, arguments);
  grading::CheckOptions options = check_options_of(arguments);
  options.record_launches = true;
  report::RunDetails details{
      study::check_lesson(course, lesson, work_choice_of(arguments), options)};
  details.kernels = kernels_of(course, lesson, details.card);
  add_saved_sweep(course, details);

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
