#include "teaching/authoring/shipping.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <map>

#include "execution/toolchain/headers.h"
#include "support/text.h"
#include "teaching/authoring/release_files.h"

namespace warpschool::authoring {
namespace {

constexpr size_t kAbsent = std::string::npos;

bool has_type(const std::string& path, std::string_view types) {
  return types.find(" " + support::lowercase(fs::path(path).extension().string()) + " ") != kAbsent;
}

bool is_source(const std::string& path) {
  return has_type(path, " .cu .cuh .cc .cpp .h .hpp .inc .ptx .py .toml ");
}

bool is_course_file(const std::string& path) {
  return is_source(path) || path.ends_with(".py.in") ||
         has_type(path, " .md .svg .png .jpg .jpeg .gif ");
}

// What a gradebook, an exam or a class's download is saved as.
bool is_document(const std::string& path) {
  return has_type(path, " .csv .tsv .xls .xlsx .ods .pdf .doc .docx .odt .zip .tar .gz .tgz ");
}

bool is_needed_anyway(const fs::path& root, const std::string& path) {
  const std::vector<std::string> parts = support::split(path, '/');
  const std::string& top = parts.front();
  if (parts.size() == 1) {
    return std::ranges::any_of(
        std::array{"README.md", "LICENSE*", "grade", "CMakeLists.txt", "CMakePresets.json",
                   "environment*.yml", ".gitignore", ".gitattributes", ".clang*"},
        [&](const char* pattern) { return matches_pattern(pattern, top); });
  }
  if (top == "exercises") return true;  // They were made afresh.
  if (top == "solutions") return is_course_file(path);
  if (top == "lessons") {
    // A folder with no lesson.toml may be a lesson's draft.
    return is_course_file(path) && (parts.size() == 2 || parts[1] == "include" ||
                                    fs::exists(course::LessonPaths{root, parts[1]}.definition()));
  }
  if (top == "grader") {
    return fs::exists(root / "grader/CMakeLists.txt") &&
           (parts[1] == "testing" || !is_document(path));
  }
  return (top == "bench" || top == ".ci" || top == ".vscode") && !is_document(path);
}

// The targets of a page's links, or the quoted names of a source.
std::vector<std::string> mentions_in(const std::string& text, bool is_page) {
  const std::string_view opener = is_page ? "](" : "\"";
  std::vector<std::string> names;
  for (size_t at = 0; (at = text.find(opener, at)) != kAbsent;) {
    at += opener.size();
    const std::string name =
        text.substr(at, text.find_first_of(is_page ? ")# \n" : "\"\n", at) - at);
    names.push_back(support::replace_all(name, "%20", " "));
  }
  return names;
}

constexpr std::string_view kTunedFolder = "bench/kernels/";
constexpr std::string_view kIncludeFolder = "lessons/include/";

}  // namespace

Paths files_under(const fs::path& root) {
  Paths files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (!fs::is_directory(entry.symlink_status()))
      files.insert(entry.path().lexically_relative(root));
  }
  return files;
}

TunedKernels::TunedKernels(const course::Course& course, const Edition& edition) {
  for (const std::string& id : course.lesson_ids()) {
    whole_course = whole_course && edition.has_solution(id);
    const std::optional<course::TimingPlan> timing = course.lesson(id).timing;
    if (timing && !timing->tuned.empty())
      (edition.has_solution(id) ? released : withheld)
          .insert(fs::path(timing->tuned).lexically_normal());
  }
  const fs::path& root = course.root();
  for (const std::string& path : files_under(root)) {
    const bool is_tuned =
        path.starts_with(kTunedFolder) || withheld.contains(path) || released.contains(path);
    if (!is_tuned || !is_source(path) || !fs::is_regular_file(root / path)) continue;
    for (const auto& [name, text] :
         toolchain::headers_for(support::read_file(root / path), {root / kIncludeFolder})) {
      headers.insert(fmt::format("{}{}", kIncludeFolder, name));
    }
  }
}

// Those of bench/kernels that no lesson names solve the same problems in other ways, and the
// headers hold their parts. A header still goes out with any file that includes it.
bool TunedKernels::holds_back(const std::string& path) const {
  const bool is_tuned = path.starts_with(kTunedFolder) || headers.contains(path);
  return !released.contains(path) && (withheld.contains(path) || (!whole_course && is_tuned));
}

Paths needed_files(const fs::path& root, const Edition& edition, const TunedKernels& tuned) {
  const Paths all = files_under(root);
  Paths needed;
  std::vector<std::string> unread;
  const auto need = [&](const std::string& path) {
    if (all.contains(path) && needed.insert(path).second) unread.push_back(path);
  };
  // An instructor's own page, which may be an exam, ships only if something links to it.
  for (const auto& [path, digest] : load_release_files(root).value_or(ReleaseFiles{})) {
    if (path.starts_with("docs/")) need(path);
  }
  for (const std::string& path : all) {
    const bool named = std::ranges::any_of(edition.included, [&](const std::string& pattern) {
      return matches_pattern(pattern, path);
    });
    if (edition.included.contains(path) || tuned.released.contains(path) ||
        (!tuned.holds_back(path) && (named || is_needed_anyway(root, path))))
      need(path);
  }
  while (!unread.empty()) {
    const fs::path path = unread.back();
    unread.pop_back();
    const bool is_page = path.extension() == ".md";
    if (*path.begin() == "grader" || (!is_page && !is_source(path))) continue;
    for (const std::string& name : mentions_in(support::read_file(root / path), is_page)) {
      const std::string target =
          (name.starts_with('/') ? fs::path(name).relative_path() : path.parent_path() / name)
              .lexically_normal();
      if (!tuned.holds_back(target) || (!is_page && !tuned.withheld.contains(target))) need(target);
      if (!is_page) need(fmt::format("{}{}", kIncludeFolder, name));
    }
  }
  return needed;
}

bool matches_pattern(const std::string& pattern, const std::string& path) {
  return path == pattern || ::fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
}

std::vector<std::string> by_folder(const Paths& paths, const Paths& others) {
  const auto holds_other = [&](const std::string& folder) {
    const auto next = others.lower_bound(folder);
    return next != others.end() && next->starts_with(folder);
  };
  std::map<std::string, std::vector<std::string>> folders;
  for (const std::string& path : paths) {
    size_t end = path.find('/');
    while (end != kAbsent && holds_other(path.substr(0, end + 1))) end = path.find('/', end + 1);
    folders[end == kAbsent ? path : path.substr(0, end + 1)].push_back(path);
  }
  std::vector<std::string> lines;
  lines.reserve(folders.size());
  for (const auto& [folder, files] : folders)
    lines.push_back(files.size() == 1 ? files[0]
                                      : fmt::format("{} ({} files)", folder, files.size()));
  return lines;
}

}  // namespace warpschool::authoring
