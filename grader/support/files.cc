#include "support/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "support/errors.h"

namespace warpschool::support {
namespace {

void make_parent_folders(const fs::path& path) {
  std::error_code ignored;  // The open that follows reports the cause.
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), ignored);
}

Descriptor create(const fs::path& path) {
  make_parent_folders(path);
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

}  // namespace

std::optional<std::string> read_file_if_present(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) throw_errno("cannot read " + path.string());
  std::string bytes;
  if (struct stat status{}; ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode))
    bytes.reserve(static_cast<size_t>(status.st_size));
  std::array<char, 1 << 16> chunk;
  while (true) {
    const ssize_t count = ::read(file.get(), chunk.data(), chunk.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) throw_errno("cannot read " + path.string());
    if (count > 0) bytes.append(chunk.data(), static_cast<size_t>(count));
  }
}

std::string read_file(const fs::path& path) {
  std::optional<std::string> bytes = read_file_if_present(path);
  if (!bytes) throw ToolError("cannot read " + path.string() + ": No such file or directory");
  return std::move(*bytes);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

void write_file(const fs::path& path, std::string_view bytes) {
  const Descriptor file = create(path);
  if (!file || !write_all(file.get(), bytes)) throw_errno("cannot write " + path.string());
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  // Renaming over a link would cut it off from the file that the user keeps elsewhere.
  const fs::path target = fs::is_symlink(path) ? fs::weakly_canonical(path) : path;
  const fs::path draft = target.parent_path() / ("." + target.filename().string() + "." +
                                                 std::to_string(::getpid()) + ".tmp");
  const Descriptor file = create(draft);
  struct stat old {};
  if (file && ::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode & 07777);
  if (!file || !write_all(file.get(), bytes) || ::fsync(file.get()) != 0 ||
      ::rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    ::unlink(draft.c_str());
    errno = cause;
    throw_errno("cannot write " + path.string());
  }
}

fs::path unused_path(const fs::path& path) {
  fs::path candidate = path;
  for (int copy = 2; fs::exists(candidate); ++copy) {
    candidate = path.string() + "." + std::to_string(copy);
  }
  return candidate;
}

fs::path installed_path(const fs::path& relative) {
  // Test programs lie deeper in the build tree than bin/grader does.
  static const fs::path root = [] {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (fs::path folder = program.parent_path(); folder != folder.root_path();) {
      folder = folder.parent_path();
      if (fs::is_directory(folder / "lib/warpschool")) return folder;
    }
    throw ToolError("the installation is incomplete: no lib/warpschool above " + program.string());
  }();
  return root / relative;
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = fs::absolute(parent / "warpschool-XXXXXX").string();
  make_parent_folders(name);
  if (::mkdtemp(name.data()) == nullptr) throw_errno("cannot make a folder in " + parent.string());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

FileLock::FileLock(const fs::path& path) {
  make_parent_folders(path);
  file_ = Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_) throw_errno("cannot lock " + path.string());
  while (::flock(file_.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw_errno("cannot lock " + path.string());
  }
}

}  // namespace warpschool::support
