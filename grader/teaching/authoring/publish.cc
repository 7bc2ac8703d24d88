#include "teaching/authoring/publish.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/starters.h"
#include "course/toml.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/authoring/release_files.h"
#include "teaching/authoring/shipping.h"

namespace warpschool::authoring {
namespace {

using support::UsageError;

struct Branch {
  std::string name;
  std::optional<std::string> local;
  std::optional<std::string> tip;  // What the next commit follows.
};

bool is_ancestor(const Git& git, const std::string& older, const std::string& newer) {
  return git.ask({"merge-base", "--is-ancestor", older, newer}).has_value();
}

// A fresh clone, or a colleague's publish, leaves the newest commit on origin alone.
Branch find_branch(const Git& git, const std::string& name, bool restart) {
  const std::string trees = git.output({"worktree", "list", "--porcelain"});
  if (trees.find("\nbranch refs/heads/" + name + "\n") != std::string::npos) {
    throw UsageError(fmt::format(
        "the branch `{}` is checked out, and publish writes it. Switch to your own branch.", name));
  }
  Branch branch{name, git.find("refs/heads/" + name)};
  if (restart) return branch;
  const std::optional<std::string> remote = git.find("refs/remotes/origin/" + name);
  const bool remote_leads = remote && (!branch.local || is_ancestor(git, *branch.local, *remote));
  branch.tip = remote_leads ? remote : branch.local;
  if (branch.tip && !git.find(*branch.tip + ":" + kEditionFile)) {
    throw UsageError(fmt::format(
        "there is a branch `{}` that publish did not write. Rename it, or replace it with "
        "--restart.",
        name));
  }
  return branch;
}

std::string committed_course(const Git& git, const fs::path& root) {
  if (!git.find("HEAD:./lessons")) {
    throw UsageError(fmt::format(
        "publish works from the current git commit, and none holds {}.\nCommit the course first.",
        (root / "lessons").string()));
  }
  return git.line({"rev-parse", "HEAD:./"});
}

void require_complete(const course::Course& copy, const Edition& edition) {
  if (copy.lesson_ids().empty()) throw UsageError("the current commit has no lessons");
  for (const std::string& id : copy.lesson_ids()) {
    for (const course::LessonPaths& paths : copy.exercises(id)) {
      if (!fs::is_regular_file(paths.solution_kernel())) {
        throw UsageError(
            fmt::format("the current commit has no solutions/{}/{}. Publish from your own branch.",
                        id, results::kernel_file(paths.language)));
      }
      if (edition.has_lesson(id) && !course::load_starters(course::load_lesson(paths)).recorded) {
        throw UsageError(fmt::format(
            "the starter of {0} is out of date. Run `verify {0} --fix`, and commit.", id));
      }
    }
  }
}

std::string checked_pattern(const course::Course& copy, const std::string& typed) {
  std::string pattern = fs::path(typed).lexically_normal();
  if (pattern.ends_with('/')) pattern.pop_back();
  if (std::ranges::none_of(files_under(copy.root()),
                           [&](const std::string& path) { return matches_pattern(pattern, path); }))
    throw UsageError(fmt::format(
        "--include {} matches no committed file. Name it from the course's root.", typed));
  return pattern;
}

Paths files_on(const Git& git, const std::optional<std::string>& commit) {
  if (!commit) return {};
  const std::vector<std::string> names = support::split(
      git.output({"ls-tree", "-r", "-z", "--name-only", "--full-tree", *commit}), '\0');
  return {names.begin(), names.end() - 1};
}

void list_files(const Paths& before, const Paths& now, Paths left_out, Publication& publication) {
  Paths added;
  Paths withdrawn;
  std::ranges::set_difference(now, before, std::inserter(added, added.end()));
  std::ranges::set_intersection(left_out, before, std::inserter(withdrawn, withdrawn.end()));
  left_out.erase(kReleaseFile);
  publication.added = by_folder(added, before);
  publication.left_out = by_folder(left_out, now);
  publication.withdrawn = by_folder(withdrawn, now);
}

Edition next_edition(const Git& git, const Branch& student, const course::Course& copy,
                     const PublishRequest& request) {
  Edition edition{.every_lesson = !student.tip && request.lessons.empty(),
                  .withhold_solutions = request.withhold_solutions,
                  .withhold_keys = request.withhold_keys};
  if (student.tip) {
    edition.add(Edition::parse(git.output({"cat-file", "blob", *student.tip + ":" + kEditionFile}),
                               std::string("student:") + kEditionFile));
  }
  for (const std::string& name : request.lessons) {
    if (name == "all") {
      edition.every_lesson = true;
    } else {
      edition.lessons.insert(copy.resolve(name));
    }
  }
  for (const std::string& typed : request.include)
    edition.included.insert(checked_pattern(copy, typed));
  for (const std::string& name : request.reveal) {
    if (name == "all") {
      std::ranges::copy_if(copy.lesson_ids(),
                           std::inserter(edition.revealed, edition.revealed.end()),
                           [&](const std::string& id) { return edition.has_lesson(id); });
    } else if (edition.has_lesson(copy.resolve(name))) {
      edition.revealed.insert(copy.resolve(name));
    } else {
      throw UsageError(copy.resolve(name) + " is not released, so it cannot be revealed");
    }
  }
  if (student.tip && edition.every_lesson && !request.lessons.empty() &&
      std::ranges::count(request.lessons, "all") == 0) {
    throw UsageError("every lesson is already released. To take some back, add --restart.");
  }
  return edition;
}

// Those that the branch `solutions` has given out, and that are now to be withheld.
void add_published_solutions(const Git& git, const Branch& solutions, const course::Course& copy,
                             Publication& publication) {
  if (!solutions.tip) return;
  for (const std::string& id : copy.lesson_ids()) {
    if (publication.edition.has_solution(id)) continue;
    const std::string file = "solutions/" + id + "/kernel.cu";
    const std::string commit = git.line({"rev-list", "-1", *solutions.tip, "--", ":(top)" + file});
    if (!commit.empty()) publication.leaks.push_back({commit, file, 1, {id}});
  }
}

// `merged` becomes a second parent, so that a student can merge the solutions too.
PublishedBranch commit_on(const Git& git, const Branch& branch, const std::string& tree,
                          const std::optional<std::string>& merged) {
  if (branch.tip && git.find(*branch.tip + "^{tree}") == tree)
    return {branch.name, *branch.tip, branch.tip != branch.local};
  Git::Words words = {
      "commit-tree", tree, "-m",
      fmt::format("{} the {} edition", branch.tip ? "Update" : "Publish", branch.name)};
  for (const std::optional<std::string>& parent : {branch.tip, merged}) {
    if (parent) words.insert(words.end(), {"-p", *parent});
  }
  return {branch.name, git.line(words), true};
}

// All or none, and only if nobody has moved them meanwhile.
void move_branches(const Git& git, const std::vector<Branch>& before,
                   const std::vector<PublishedBranch>& after) {
  std::string orders;
  for (size_t i = 0; i < before.size(); ++i) {
    const std::string ref = "refs/heads/" + before[i].name;
    const std::string old = before[i].local.value_or("");
    if (i < after.size()) {
      orders += fmt::format("update {} {} {}\n", ref, after[i].commit, old);
    } else if (!old.empty()) {
      orders += fmt::format("delete {} {}\n", ref, old);
    }
  }
  git.output({"update-ref", "-m", "publish", "--stdin"}, orders);
}

Publication publish_draft(const Git& git, const Draft& draft, const PublishRequest& request) {
  const Branch student = find_branch(git, "student", request.restart);
  const Branch solutions = find_branch(git, "solutions", request.restart);
  const course::Course copy(draft.root());
  Publication publication{.edition = next_edition(git, student, copy, request)};
  const Edition& edition = publication.edition;
  require_complete(copy, edition);
  const Secrets secrets(copy, edition);

  // A published exercise never changes, so that no merge can conflict with a student's work.
  const std::string exercises =
      student.tip ? git.output({"ls-tree", "-r", "-z", "--full-tree", *student.tip, "exercises"})
                  : "";
  const Paths left_out = cut_to_edition(copy, edition);
  const std::string with_solutions = draft.write_tree(exercises);
  remove_solutions(copy, edition);
  const PublishedBranch first = commit_on(git, student, draft.write_tree(exercises), std::nullopt);

  publication.leaks = find_leaks(git, first.commit, secrets);
  add_published_solutions(git, solutions, copy, publication);
  std::optional<PublishedBranch> second;
  if (solutions.tip || git.find(with_solutions + ":solutions"))
    second = commit_on(git, solutions, with_solutions, first.commit);
  if (second && secrets.has_hidden_cases()) {
    std::ranges::copy_if(find_leaks(git, second->commit, secrets, "solutions/"),
                         std::back_inserter(publication.leaks), [](const Leak& leak) {
                           return leak.secret.kind == Secret::Kind::kHiddenCases;
                         });
  }
  if (!publication.leaks.empty()) return publication;

  publication.lessons = course::Course(draft.root()).lesson_ids();
  list_files(files_on(git, student.tip), files_on(git, first.commit), left_out, publication);
  publication.branches = {first};
  if (second) publication.branches.push_back(*second);
  if (!request.dry_run) move_branches(git, {student, solutions}, publication.branches);
  return publication;
}

}  // namespace

Publication publish(const fs::path& root, const PublishRequest& request) {
  const Git git(root);
  const Draft draft(git, committed_course(git, root));
  try {
    Publication publication = publish_draft(git, draft, request);
    publication.has_uncommitted_changes =
        !git.output({"status", "--porcelain", "--", ".", ":!exercises"}).empty();
    return publication;
  } catch (const course::FileError& error) {
    throw support::ToolError(
        support::replace_all(error.what(), fs::canonical(draft.root()).string() + "/", "HEAD:"));
  }
}

}  // namespace warpschool::authoring
