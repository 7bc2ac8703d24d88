#include "course/solution_branch.h"

#include "course/language_tables.h"
#include "course/marked_source.h"
#include "course/toml.h"
#include "course/work_files.h"
#include "execution/sandbox/process.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

struct FoundFile {
  std::string name;
  std::string bytes;
};

std::optional<std::string> read_from_git(const fs::path& root, const std::string& object) {
  const sandbox::Ending ending = sandbox::run(
      {.argv = {"git", "cat-file", "blob", object},
       .environment = sandbox::inherited_environment(),
       .folder = root,
       .policy = {.confined = false, .limits = {.wall_time = std::chrono::minutes(1)}}});
  if (!ending.succeeded()) return std::nullopt;
  return ending.out;
}

std::optional<FoundFile> find_file(const fs::path& root, const fs::path& file) {
  const std::string path = file.lexically_relative(root).string();
  if (const auto bytes = support::read_file_if_present(file)) return FoundFile{path, *bytes};
  if (!sandbox::find_program("git")) return std::nullopt;
  for (const std::string branch : {"solutions", "origin/solutions"}) {
    // With "./", the course may be a folder inside its repository.
    if (const auto bytes = read_from_git(root, branch + ":./" + path)) {
      return FoundFile{branch + ":" + path, *bytes};
    }
  }
  return std::nullopt;
}

// In Python a mark is a line of its own, and the lines around it stay as they are.
std::string with_gaps(const std::string& plain, const std::string& marked) {
  const std::vector<std::string> kept = support::split_lines(plain);
  std::string text;
  size_t next = 0;
  for (const std::string& line : support::split_lines(marked)) {
    if (next < kept.size() && support::trim(line) == support::trim(kept[next]))
      text += kept[next++];
    text += '\n';
  }
  return text;
}

}  // namespace

std::optional<SolutionKernel> find_solution_kernel(const Lesson& lesson) {
  const auto file = find_file(lesson.paths.root, lesson.paths.solution_kernel());
  if (!file) return std::nullopt;
  const std::string marked = decode_kernel(file->bytes);
  const std::string plain = MarkedSource::parse(marked, file->name).plain();
  return SolutionKernel{file->name, plain, lesson.is_triton() ? with_gaps(plain, marked) : plain};
}

std::optional<std::string> find_last_hint(const Lesson& lesson) {
  const auto file = find_file(lesson.paths.root, lesson.paths.solution_notes());
  if (!file) return std::nullopt;
  TomlNode notes = parse_toml(support::decode_text(file->bytes), file->name);
  select_notes(notes, lesson.language());
  const std::string hint = notes.string_or("hint");
  if (support::trim(hint).empty()) return std::nullopt;
  return std::string(support::trim(hint));
}

}  // namespace warpschool::course
