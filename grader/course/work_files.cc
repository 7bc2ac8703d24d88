#include "course/work_files.h"

#include <fcntl.h>
#include <unistd.h>

#include "support/encoding.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

// In Big5, GBK and Shift-JIS the second byte of a character can be that of a backslash. At the end
// of a comment it would make the next line part of the comment.
std::string without_false_backslashes(std::string text) {
  for (size_t at = text.find("//"); at != std::string::npos; at = text.find("//", at)) {
    at = std::min(text.find('\n', at), text.size());
    const size_t last = text.find_last_not_of(" \t", at - 1);
    if (text[last] == '\\' && static_cast<unsigned char>(text[last - 1]) >= 0x80) text[last] = '?';
  }
  return text;
}

// What write_file_atomically leaves beside a file if it is killed.
void remove_old_drafts(const fs::path& path) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), ignored)) {
    const fs::path name = entry.path().filename();
    if (name.extension() == ".tmp" && name.stem().stem() == "." + path.filename().string())
      fs::remove(entry.path(), ignored);
  }
}

// False if the state folder cannot be written, or is on another file system.
bool save_through(const fs::path& drafts, const fs::path& target, std::string_view bytes) try {
  const support::FileLock lock(drafts.string() + ".lock");
  std::error_code failure;
  fs::remove_all(drafts, failure);
  remove_old_drafts(target);
  const fs::path draft = drafts / target.filename();
  support::write_file_atomically(draft, bytes);
  if (const fs::file_status old = fs::status(target, failure); fs::exists(old))
    fs::permissions(draft, old.permissions(), failure);
  fs::rename(draft, target, failure);
  return !failure;
} catch (const support::ToolError&) {
  return false;
}

}  // namespace

std::optional<std::string> read_work(const fs::path& path) {
  std::error_code absent;
  if (fs::file_size(path, absent) <= kMostWorkBytes || absent)
    return support::read_file_if_present(path);
  std::string head(kMostWorkBytes + 1, '\0');
  const support::Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || ::read(file.get(), head.data(), head.size()) < 0)
    support::throw_errno("cannot read " + path.string());
  return head;
}

void save_work(const Course& course, const fs::path& path, std::string_view bytes) {
  const fs::path target = fs::is_symlink(path) ? fs::weakly_canonical(path) : path;
  if (!save_through(course.state_dir() / "drafts", target, bytes))
    support::write_file_atomically(target, bytes);
}

std::string decode_kernel(const std::string& bytes) {
  if (bytes.size() > kMostWorkBytes) return std::string(kMostKernelBytes + 1, ' ');
  const std::string text = without_false_backslashes(support::decode_text(bytes));
  // Code pasted from a web page or typed with an input method has spaces that nvcc refuses.
  return support::replace_all(support::replace_all(text, "\u00A0", " "), "\u3000", " ");
}

}  // namespace warpschool::course
