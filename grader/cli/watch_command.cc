#include <algorithm>

#include "cli/context.h"
#include "study/watch.h"

namespace warpschool::cli {
namespace {

ExitCode run_command(const std::string& name, const Arguments& arguments) {
  return std::ranges::find(all_commands(), name, &Command::name)->run(arguments);
}

ExitCode run(const Arguments& arguments) {
  if (!study::is_interactive()) return run_command("check", arguments);
  const course::Course course = learners_course(arguments);
  const std::string first = lesson_of(course, arguments).id();
  offer_triton(course, arguments);
  study::watch(course, first, check_options_of(arguments),
               [&](const std::string& name, const std::string& lesson_id) {
                 Arguments own{.words = {lesson_id}, .options = arguments.options};
                 // `n` may have led to a lesson that is in CUDA only.
                 if (name != "list" && course.paths(lesson_id).language != course.language()) {
                   own.options.erase("triton");
                   own.options["cuda"] = {""};
                 }
                 run_command(name, own);
               });
  return ExitCode::kPassed;
}

const Registration kWatch({
    .name = "watch",
    .words = "[LESSON]",
    .summary = "Check again each time you save (the default command)",
    .options = {{"backend", "NAME", "sim, gpu, or auto: the simulator, and a GPU if there is one"},
                {"seed", "N", "Use other random inputs and sizes"},
                {"practice", "", "Allow any edit, and give no score"},
                {"param", "NAME=N", "With --practice: run one case, of this size"}},
    .examples = {"watch", "watch 05", "watch 02 --practice --param n=5"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
