#include "execution/sandbox/warden/usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <limits>
#include <memory>
#include <set>

namespace warpschool::warden {
namespace {

constexpr uint64_t kBlockBytes = 512;

// Fields of /proc/PID/stat, numbered as in proc(5).
constexpr size_t kParent = 4;
constexpr size_t kFirstTime = 14;
constexpr size_t kLastTime = 17;
constexpr size_t kThreads = 20;
constexpr size_t kResidentPages = 24;
using Status = std::array<uint64_t, kResidentPages + 1>;

std::vector<int> numbered_entries(const std::string& folder) {
  std::vector<int> numbers;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.c_str()), ::closedir);
  if (!listing) return numbers;
  while (const dirent* entry = ::readdir(listing.get())) {
    int number = 0;
    const char* const end = entry->d_name + std::strlen(entry->d_name);
    if (std::from_chars(entry->d_name, end, number).ptr == end) numbers.push_back(number);
  }
  return numbers;
}

std::string folder_of(pid_t process) { return "/proc/" + std::to_string(process); }

// All zeros for a process that has gone.
Status read_status(const std::string& folder) {
  const support::Descriptor file(::open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1024> buffer{};
  const ssize_t size = ::read(file.get(), buffer.data(), buffer.size());
  const std::string_view text(buffer.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
  Status status{};
  size_t position = text.rfind(')');  // The second field is a name, which may hold anything.
  for (size_t field = 3; field < status.size(); ++field) {
    position = text.find(' ', position);
    if (position == std::string_view::npos) break;
    std::from_chars(text.data() + ++position, text.data() + text.size(), status[field]);
  }
  return status;
}

// Once the main thread has exited, only the others still show the process's memory and files.
std::string live_folder_of(pid_t process, const Status& status) {
  std::string folder = folder_of(process);
  if (status[kResidentPages] > 0) return folder;
  const std::vector<int> threads = numbered_entries(folder + "/task");
  return threads.empty() ? folder : folder + "/task/" + std::to_string(threads.back());
}

uint64_t nameless_file_bytes(const std::string& folder, std::set<std::pair<dev_t, ino_t>>& seen) {
  uint64_t bytes = 0;
  for (const int descriptor : numbered_entries(folder + "/fd")) {
    struct stat file {};
    if (::stat((folder + "/fd/" + std::to_string(descriptor)).c_str(), &file) == 0 &&
        S_ISREG(file.st_mode) && file.st_nlink == 0 &&
        seen.emplace(file.st_dev, file.st_ino).second) {
      bytes += static_cast<uint64_t>(file.st_blocks) * kBlockBytes;
    }
  }
  return bytes;
}

}  // namespace

Usage usage_of_session(pid_t session) {
  Usage usage;
  uint64_t ticks = 0;
  std::set<std::pair<dev_t, ino_t>> files;
  for (const pid_t process : numbered_entries("/proc")) {
    if (::getsid(process) != session) continue;
    const Status status = read_status(folder_of(process));
    for (size_t field = kFirstTime; field <= kLastTime; ++field) ticks += status[field];
    usage.tasks += status[kThreads];
    const std::string folder = live_folder_of(process, status);
    usage.resident_bytes += read_status(folder)[kResidentPages] * ::sysconf(_SC_PAGESIZE);
    usage.nameless_file_bytes += nameless_file_bytes(folder, files);
  }
  usage.cpu_time = std::chrono::milliseconds(ticks * 1000 / ::sysconf(_SC_CLK_TCK));
  return usage;
}

uint64_t size_of_folder(const fs::path& folder) {
  constexpr uint64_t kLeastPerEntry = 4096;  // Or empty files could use up the disk's inodes.
  constexpr uint64_t kUnknown = std::numeric_limits<uint64_t>::max();
  uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    struct stat file {};
    if (::lstat(entry->path().c_str(), &file) != 0 && errno != ENOENT) return kUnknown;
    bytes += std::max(static_cast<uint64_t>(file.st_blocks) * kBlockBytes, kLeastPerEntry);
  }
  return error && error != std::errc::no_such_file_or_directory ? kUnknown : bytes;
}

std::vector<int> our_descriptors() { return numbered_entries("/proc/self/fd"); }

std::vector<pid_t> our_children() {
  std::vector<pid_t> processes = numbered_entries("/proc");
  std::erase_if(processes, [](pid_t process) {
    return read_status(folder_of(process))[kParent] != static_cast<uint64_t>(::getpid());
  });
  return processes;
}

}  // namespace warpschool::warden
