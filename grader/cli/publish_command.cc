#include <fmt/format.h>

#include <algorithm>

#include "cli/context.h"
#include "cli/names.h"
#include "support/encoding.h"
#include "support/text.h"
#include "teaching/authoring/publish.h"

namespace warpschool::cli {
namespace {

using authoring::Publication;

constexpr size_t kShortCommit = 10;

void print_leaks(const std::vector<authoring::Leak>& leaks) {
  const auto is_old = [](const authoring::Leak& leak) { return !leak.commit.empty(); };
  fmt::print(stderr, "Nothing was published, because students could read:\n");
  for (const authoring::Leak& leak : leaks) {
    fmt::print(stderr, "  {}:{}: {}{}\n", support::printable(leak.file), leak.line,
               authoring::describe(leak.secret),
               is_old(leak) ? ", published in " + leak.commit.substr(0, kShortCommit) : "");
  }
  if (!std::ranges::all_of(leaks, is_old)) {
    fmt::print(stderr, "Remove it and commit. If it is meant to be there, list it in {}.\n",
               authoring::kAllowancesFile);
  }
  if (std::ranges::any_of(leaks, is_old)) {
    fmt::print(stderr,
               "What is published stays in the history. Name its lesson in --reveal, or begin a\n"
               "new history with --restart, which students must then clone again.\n");
  }
}

void print_files(const std::string& heading, const std::vector<std::string>& files) {
  if (!files.empty())
    fmt::print("{}:\n  {}\n", heading, support::printable(support::join(files, "\n  ")));
}

void print_contents(const Publication& publication) {
  for (const std::string& id : publication.lessons) {
    fmt::print("  {:<22} {}\n", id,
               publication.edition.has_solution(id) ? "with keys and solution"
               : publication.edition.has_keys(id)   ? "with keys; solution withheld"
                                                    : "keys and solution withheld");
  }
  print_files("New for students", publication.added);
  print_files("Left out, unless you name it with --include", publication.left_out);
  print_files("Published before, and in the history until you --restart", publication.withdrawn);
}

void print_branches(const Publication& publication, const authoring::PublishRequest& request) {
  std::string names;
  for (const authoring::PublishedBranch& branch : publication.branches) {
    fmt::print("Branch {}: {}\n", branch.name,
               !branch.changed   ? "unchanged"
               : request.dry_run ? "would change"
                                 : "now at " + branch.commit.substr(0, kShortCommit));
    names += " " + branch.name;
  }
  if (request.dry_run) return;
  fmt::print("Push to a repository for students, which must not hold your own branch:\n");
  fmt::print("  git push {}REMOTE{}\n", request.restart ? "--force " : "", names);
}

ExitCode run(const Arguments& arguments) {
  const authoring::PublishRequest request{.lessons = names_in(arguments, "lessons"),
                                          .reveal = names_in(arguments, "reveal"),
                                          .include = arguments.values("include"),
                                          .withhold_solutions = arguments.has("withhold-solutions"),
                                          .withhold_keys = arguments.has("withhold-keys"),
                                          .restart = arguments.has("restart"),
                                          .dry_run = arguments.has("dry-run")};
  const Publication publication = authoring::publish(course_of(arguments).root(), request);
  if (publication.has_uncommitted_changes)
    fmt::print(stderr, "note: changes that are not committed are left out.\n");
  if (!publication.leaks.empty()) {
    print_leaks(publication.leaks);
    return ExitCode::kNotPassed;
  }
  print_contents(publication);
  print_branches(publication, request);
  fmt::print(
      "The answers to warpschool's own lessons are public. For credit, write your own with "
      "`new`.\n");
  return ExitCode::kPassed;
}

const Registration kPublish({
    .name = "publish",
    .audience = Audience::kInstructor,
    .summary = "Write the git branches `student` and `solutions`",
    .options = {{"lessons", "A,B", "Release only these, besides those released before; or all"},
                {"withhold-solutions", "", "From now on, give out no solutions"},
                {"withhold-keys", "",
                 "Also give out no answer keys, so that questions can count for credit"},
                {"reveal", "A,B", "Give out these lessons' keys and solutions; or all"},
                {"include", "PATH", "From now on, also give out this file, folder or pattern"},
                {"dry-run", "", "Check for leaks, list what is new, and move no branch"},
                {"restart", "", "Begin new histories, and forget the earlier options"}},
    .examples = {"publish", "publish --lessons 01,02 --withhold-keys",
                 "publish --lessons 03 --reveal 01,02"},
    .run = run,
});

}  // namespace
}  // namespace warpschool::cli
