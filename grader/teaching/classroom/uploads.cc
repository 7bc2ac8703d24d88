#include "teaching/classroom/uploads.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"
#include "teaching/classroom/archive_reader.h"
#include "teaching/classroom/legacy_text.h"

namespace warpschool::classroom {
namespace {

constexpr int kMostNesting = 2;

FileKind kind_by_name(const std::string& path) {
  std::string name = support::lowercase(fs::path(path).filename().string());
  // Notepad adds this.
  const bool is_text = name.ends_with(".txt");
  if (is_text) name.resize(name.size() - 4);
  if (name.ends_with(".cu")) return FileKind::kKernel;
  if (name.ends_with(".py")) return FileKind::kTritonKernel;
  if (name.ends_with(".toml"))
    return name.ends_with("pyproject.toml") ? FileKind::kOther : FileKind::kAnswers;
  if (name.find("runs") != std::string::npos && name.ends_with(".json")) return FileKind::kRuns;
  const bool has_no_type = name.find('.') == std::string::npos;
  if (name.find("kernel") != std::string::npos && (has_no_type || name.ends_with(".cpp")))
    return FileKind::kKernel;
  return name.find("answers") != std::string::npos && has_no_type ? FileKind::kAnswers
                                                                  : FileKind::kOther;
}

// A student may well hand in a script that draws a plot.
bool is_other_script(const std::string& path, const std::optional<std::string>& bytes) {
  const std::string name = support::lowercase(fs::path(path).filename().string());
  return name.find("kernel.py") == std::string::npos &&
         (!bytes || support::decode_text(*bytes).find("triton.jit") == std::string::npos);
}

// What operating systems, editors and git leave behind. Of the grader's own, run records count.
bool is_clutter(const std::string& path) {
  if (path.ends_with(".grader") || path.ends_with(".grader/runs.json")) return false;
  return std::ranges::any_of(support::split(path, '/'), [](const std::string& part) {
    return part == "__MACOSX" || (part.starts_with('.') && part != "..");
  });
}

std::string too_large(uint64_t limit) {
  return fmt::format("it is larger than {} MiB", limit >> 20);
}

// What all the archives of one upload may still hold.
struct Allowance {
  uint64_t bytes = kMostUnpackedBytes;
  size_t entries = kMostArchiveEntries;

  void take(uint64_t size) {
    if (size > bytes)
      throw BadArchive(fmt::format("it unpacks to more than {} MiB", kMostUnpackedBytes >> 20));
    bytes -= size;
  }
};

std::string describe_name(const std::string& name) {
  return "the name `" + support::printable(legible(name)) + "`";
}

// The start of a name in the class's archive says whose the file is, and that may follow a folder
// around them all. The rest is the student's own choice, and stops nobody else's grading.
std::vector<std::string> owners_in_archive(const fs::path& file) {
  std::vector<std::string> names;
  ArchiveReader reader(file);
  while (const std::optional<ArchiveEntry> entry = reader.next()) {
    if (!is_clutter(path_of_name(entry->name))) names.push_back(path_of_name(entry->name));
  }
  const std::string first = names.empty() ? "" : names[0].substr(0, names[0].find('/') + 1);
  const bool wraps =
      std::ranges::all_of(names, [&](const std::string& name) { return name.starts_with(first); });
  for (std::string& name : names) name = name.substr(0, name.find('/', wraps ? first.size() : 0));
  return names;
}

std::vector<std::string> owners_in_folder(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable))
    names.push_back(entry.path().filename().string());
  return names;
}

class Collector {
 public:
  // One GBK name may be valid UTF-8 by chance, so the owners' names are judged all together.
  Collector(const FileStore& store, std::string encoding, const std::vector<std::string>& owners)
      : store_(store),
        encoding_(std::move(encoding)),
        legacy_names_(!std::ranges::all_of(owners, is_utf8)) {
    const auto odd = std::ranges::find_if_not(owners, is_utf8);
    if (legacy_names_ && encoding_.empty()) require_utf8(*odd, encoding_, describe_name(*odd));
  }

  std::vector<Upload> take() { return std::move(uploads_); }

  void add_folder(const fs::path& folder, const std::string& prefix) {
    std::error_code error;
    const bool is_course = !prefix.empty() && fs::is_directory(folder / "exercises", error);
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    if (error) return refuse(prefix.substr(0, prefix.size() - 1), error.message());
    if (entries.empty() && !prefix.empty()) uploads_.push_back({prefix});
    std::sort(entries.begin(), entries.end());
    for (const fs::directory_entry& entry : entries) {
      const std::string name = decoded(entry.path().filename().string(), prefix.empty());
      const std::string path = prefix + name;
      const fs::file_status status = entry.symlink_status(error);
      if (is_clutter(path) || (is_course && is_course_folder(name))) continue;
      if (fs::is_directory(status)) {
        add_folder(entry.path(), path + "/");
      } else if (!fs::is_regular_file(status)) {
        refuse(path, "it is a link or a special file");
      } else {
        add_upload(path, [&](uint64_t limit) {
          return entry.file_size() > limit ? std::nullopt
                                           : std::optional(support::read_file(entry.path()));
        });
      }
    }
  }

  // One student's bad upload must not stop the class, so here entries are refused one by one.
  void add_class_archive(const fs::path& file) {
    ArchiveReader reader(file);
    while (const std::optional<ArchiveEntry> entry = reader.next()) {
      const std::string path = path_of_name(decoded(entry->name, true));
      if (leaves_its_folder(path)) {
        refuse(path, "its path leaves the archive's folder");
      } else if (!entry->is_plain_file) {
        refuse(path, "it is a link or a special file");
      } else if (!is_clutter(path)) {
        add_upload(path, [&](uint64_t limit) { return reader.contents(limit); });
      }
    }
  }

 private:
  using Read = std::function<std::optional<std::string>(uint64_t limit)>;

  std::string decoded(const std::string& name, bool names_owner) const {
    if (names_owner && legacy_names_) {
      const std::optional<std::string> text = to_utf8(name, encoding_);
      return text            ? *text
             : is_utf8(name) ? name
                             : require_utf8(name, encoding_, describe_name(name));
    }
    return legible(converted(name));
  }

  std::string converted(const std::string& bytes) const {
    return encoding_.empty() || is_unicode(bytes) ? bytes
                                                  : to_utf8(bytes, encoding_).value_or(bytes);
  }

  void refuse(const std::string& path, const std::string& why) {
    uploads_.push_back({path, FileKind::kRefused, "", why});
  }

  void add_upload(const std::string& path, const Read& read) {
    const size_t before = uploads_.size();
    Allowance allowance;
    try {
      add_file(path, read, allowance, 0);
    } catch (const std::runtime_error& error) {
      uploads_.resize(before);
      refuse(path, error.what());
    }
  }

  void add_file(const std::string& path, const Read& read, Allowance& allowance, int depth) {
    const FileKind kind = kind_by_name(path);
    const bool is_archive = is_archive_name(path);
    if (kind == FileKind::kOther && !is_archive) return uploads_.push_back({path});
    const uint64_t limit = is_archive ? kMostArchiveBytes : kMostFileBytes;
    const std::optional<std::string> bytes = read(limit);
    if (kind == FileKind::kTritonKernel && is_other_script(path, bytes))
      return uploads_.push_back({path});
    if (!bytes) return refuse(path, too_large(limit));
    if (!is_archive)
      return uploads_.push_back(
          {path, kind, store_.put(kind == FileKind::kAnswers ? converted(*bytes) : *bytes)});
    if (depth == kMostNesting) return refuse(path, "it is an archive inside two others");

    uploads_.push_back({path});
    ArchiveReader reader{std::string_view(*bytes)};
    while (const std::optional<ArchiveEntry> entry = reader.next()) {
      const std::string inner = path_of_name(decoded(entry->name, false));
      if (leaves_its_folder(inner))
        throw BadArchive(fmt::format("the path `{}` leaves the archive's folder", inner));
      if (!entry->is_plain_file)
        throw BadArchive(fmt::format("`{}` is a link or a special file", inner));
      if (allowance.entries-- == 0)
        throw BadArchive(fmt::format("it holds more than {} files", kMostArchiveEntries));
      allowance.take(entry->declared_size);
      const Read read_entry = [&](uint64_t most) {
        std::optional<std::string> contents = reader.contents(most);
        const uint64_t size = contents ? contents->size() : most;
        allowance.take(size - std::min(size, entry->declared_size));
        return contents;
      };
      if (!is_clutter(inner)) add_file(path + "/" + inner, read_entry, allowance, depth + 1);
    }
  }

  const FileStore& store_;
  std::string encoding_;
  bool legacy_names_;
  std::vector<Upload> uploads_;
};

}  // namespace

bool is_course_folder(const std::string& name) {
  return name == "lessons" || name == "solutions" || name == "grader" || name == "bench" ||
         name == "build" || name == "docs";
}

std::vector<Upload> collect_uploads(const fs::path& source, const FileStore& store,
                                    const std::string& encoding) {
  if (!fs::exists(source))
    throw support::UsageError("there is no folder or archive " + source.string());
  try {
    const bool is_folder = fs::is_directory(source);
    Collector collector(store, encoding,
                        is_folder ? owners_in_folder(source) : owners_in_archive(source));
    if (is_folder) {
      collector.add_folder(source, "");
    } else {
      collector.add_class_archive(source);
    }
    return collector.take();
  } catch (const BadArchive& error) {
    throw support::UsageError(fmt::format("{} is refused: {}", source.string(), error.what()));
  }
}

}  // namespace warpschool::classroom
