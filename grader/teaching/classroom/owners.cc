#include "teaching/classroom/owners.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "support/text.h"
#include "teaching/classroom/archive_reader.h"

namespace warpschool::classroom {
namespace {

constexpr size_t kAbsent = std::string::npos;

struct Claim {
  Student student;
  OwnedFile file;
};

std::string top_of(const std::string& path) { return path.substr(0, path.find('/')); }

Claim claim(const std::string& name, const std::string& lms_id, Upload upload,
            size_t own_path_begins, Lms lms = Lms::kNone) {
  upload.path.erase(0, own_path_begins);
  upload.path.erase(0, upload.path.find_first_not_of("_/"));
  return {{.key = lms_id.empty() ? name : name + "_" + lms_id,
           .name = name,
           .lms_id = lms_id,
           .lms = lms},
          {std::move(upload)}};
}

// "Full Name_123_assignsubmission_file_/kernel.cu", or with no folder. A group may have no number.
std::optional<Claim> moodle_claim(const Upload& upload) {
  constexpr std::string_view kMark = "_assignsubmission_";
  const size_t mark = top_of(upload.path).find(kMark);
  if (mark == kAbsent || mark == 0) return std::nullopt;
  const size_t number = upload.path.rfind('_', mark - 1);
  return claim(upload.path.substr(0, std::min(number, mark)),
               number == kAbsent ? "" : upload.path.substr(number + 1, mark - number - 1), upload,
               upload.path.find_first_of("_/", mark + kMark.size()), Lms::kMoodle);
}

// "name[_LATE]_userid_attachmentid_kernel.cu". Under anonymous grading the name is "anon", and a
// code of five letters and digits stands for the user id.
std::optional<Claim> canvas_claim(const Upload& upload) {
  constexpr size_t kCodeLength = 5;
  const std::vector<std::string> parts = support::split(top_of(upload.path), '_');
  for (size_t at = 1; at + 2 < parts.size(); ++at) {
    const std::optional<int64_t> attachment = support::parse_integer(parts[at + 1]);
    const auto user = parts.begin() + static_cast<ptrdiff_t>(at);
    std::vector<std::string> name(parts.begin(), user);
    const bool late_first = name.size() == 2 && name[0] == "LATE";
    const bool late = late_first || (at > 1 && support::lowercase(name.back()) == "late");
    if (late) name.erase(late_first ? name.begin() : name.end() - 1);
    const bool anonymous = name == std::vector<std::string>{"anon"} && user->size() == kCodeLength;
    if (!attachment || (!anonymous && !support::parse_integer(*user))) continue;
    Claim found =
        claim(anonymous ? "anon_" + *user : support::join(name, "_"), anonymous ? "" : *user,
              upload, support::join({parts.begin(), user + 2}, "_").size(), Lms::kCanvas);
    found.file.attachment = *attachment;
    found.file.late = late;
    return found;
  }
  return std::nullopt;
}

// "ada/kernel.cu", "ada.zip/kernel.cu" or "ada.cu"
std::optional<Claim> plain_claim(const Upload& upload) {
  const std::string top = top_of(upload.path);
  const bool is_file = top == upload.path;
  if (top.empty() || top == ".." ||
      (is_file && upload.kind == FileKind::kOther && !is_archive_name(top)))
    return std::nullopt;
  if (!is_file && !is_archive_name(top)) return claim(top, "", upload, top.size());
  std::string name = top;
  for (const std::string_view ending :
       {".txt", ".gz", ".tgz", ".tar", ".zip", ".cu", ".py", ".toml"}) {
    if (support::lowercase(name).ends_with(ending))
      name = name.substr(0, name.size() - ending.size());
  }
  return claim(name, "", upload, 0);
}

std::optional<Claim> lms_claim(const Upload& upload) {
  std::optional<Claim> found = moodle_claim(upload);
  const std::string top = top_of(upload.path);
  return found || (top != upload.path && !is_archive_name(top)) ? found : canvas_claim(upload);
}

// Packing a folder of submissions puts its name before every path.
void drop_wrapping_folder(std::vector<Upload>& uploads) {
  if (uploads.empty() || lms_claim(uploads.front())) return;
  const std::string wrapper = top_of(uploads.front().path) + "/";
  const bool wraps = std::ranges::all_of(uploads, [&](const Upload& upload) {
    return upload.path.starts_with(wrapper) && !upload.path.starts_with(wrapper + "exercises/") &&
           upload.path != wrapper + "kernel.cu" && upload.path != wrapper + "kernel.py";
  });
  for (Upload& upload : uploads) upload.path.erase(0, wraps ? wrapper.size() : 0);
}

}  // namespace

Handins sort_by_owner(std::vector<Upload> uploads, bool from_archive) {
  if (from_archive) drop_wrapping_folder(uploads);
  Handins handins;
  std::map<std::string, Handin> by_key;
  for (const Upload& upload : uploads) {
    std::optional<Claim> found = lms_claim(upload);
    if (!found) found = plain_claim(upload);
    if (!found) {
      handins.notes.push_back(fmt::format("`{}` {}", upload.path,
                                          upload.refusal.empty()
                                              ? "belongs to no student, and was skipped"
                                              : "is refused: " + upload.refusal));
      continue;
    }
    by_key.try_emplace(found->student.key, Handin{found->student})
        .first->second.files.push_back(std::move(found->file));
  }
  for (auto& [key, handin] : by_key) handins.students.push_back(std::move(handin));
  return handins;
}

}  // namespace warpschool::classroom
