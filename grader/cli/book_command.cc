#include <fmt/format.h>

#include "cli/context.h"
#include "report/book.h"
#include "report/html.h"
#include "report/markdown.h"
#include "support/errors.h"

namespace warpschool::cli {
namespace {

std::vector<report::Chapter> chapters_of(const course::Course& course) {
  std::vector<report::Chapter> chapters;
  for (const std::string& id : course.lesson_ids()) {
    const course::Lesson lesson = course.lesson(id);
    chapters.push_back({lesson.paths.text().lexically_relative(course.root()),
                        id.substr(0, id.find('-')), lesson.title, lesson.summary, lesson.is_lab});
  }
  for (const report::Chapter& guide : {report::Chapter{"docs/studying.md", "", "How to study"},
                                       report::Chapter{report::kGlossary, "", "Glossary"}}) {
    if (fs::exists(course.root() / guide.text)) chapters.push_back(guide);
  }
  return chapters;
}

ExitCode run(const Arguments& arguments) {
  const course::Course course = learners_course(arguments);
  const fs::path folder =
      fs::absolute(arguments.value("output").value_or((course.state_dir() / "book").string()));
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw support::UsageError(course::shown_path(folder) + " is a file, not a folder");
  }
  const fs::path cover = folder / "index.html";
  if (arguments.has("output") && fs::exists(cover) &&
      !confirm(arguments, fmt::format("Replace the pages in {}?", course::shown_path(folder)))) {
    return ExitCode::kNotPassed;
  }
  const report::Book book = report::make_book(course.root(), chapters_of(course));
  for (const auto& [place, bytes] : book.files)
    support::write_file_atomically(folder / place, bytes);
  for (const std::string& link : book.dead_links) {
    fmt::print(stderr, "note: this link leads to nothing that the book holds: {}\n", link);
  }
  fmt::print("Open the book in a browser:\n  file://{}\n",
             report::url_of_path(cover.lexically_normal().string()));
  return ExitCode::kPassed;
}

const Registration kBook({
    .name = "book",
    .summary = "Make the lessons into a site that works offline",
    .options = {{"output", "DIR", "Write it here instead of .grader/book"}},
    .examples = {"book", "book --output site"},
    .run = run,
    .takes_language = true,
});

}  // namespace
}  // namespace warpschool::cli
