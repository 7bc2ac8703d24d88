#include "execution/gpu/card_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <thread>

namespace warpschool::gpu {
namespace {

constexpr std::chrono::minutes kLongestQueue{10};
constexpr std::chrono::milliseconds kRetry{20};

// Reading is enough to lock a file. Linux refuses O_CREAT on another user's file in /tmp even when
// nothing would be created, so creating and opening are separate steps.
support::Descriptor open_for_everyone(const std::string& path) {
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  constexpr mode_t kReadable = 0444;
  support::Descriptor created(::open(path.c_str(), kFlags | O_CREAT | O_EXCL, kReadable));
  if (!created) return support::Descriptor(::open(path.c_str(), kFlags));
  ::fchmod(created.get(), kReadable);  // Whatever the umask.
  return created;
}

}  // namespace

CardLock::CardLock(const Card& card, std::chrono::milliseconds patience) {
  // Not TMPDIR, which differs between users.
  const std::string path = fmt::format("/tmp/warpschool-gpu-{}.lock", card.uuid);
  file_ = open_for_everyone(path);
  if (!file_) throw CardUnavailable(fmt::format("cannot lock {}: {}", path, std::strerror(errno)));
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (std::chrono::steady_clock::now() >= deadline) {
      throw CardUnavailable(fmt::format("the GPU is busy: another grader holds {}", path));
    }
    std::this_thread::sleep_for(kRetry);
  }
}

std::shared_ptr<CardLock> CardLock::shared(const Card& card) {
  thread_local std::weak_ptr<CardLock> held;
  std::shared_ptr<CardLock> lock = held.lock();
  if (!lock) held = lock = std::make_shared<CardLock>(card, kLongestQueue);
  return lock;
}

}  // namespace warpschool::gpu
