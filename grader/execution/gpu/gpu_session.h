#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "execution/gpu/card.h"
#include "execution/gpu/card_lock.h"
#include "execution/gpu/driver_process.h"
#include "execution/gpu/guarded_buffer.h"
#include "execution/sessions/session.h"
#include "execution/toolchain/python.h"

namespace warpschool::gpu {

// The text to compile, with CodeOptions::gpu, for a library that a GpuSession loads: `source`, and
// after it the function through which the session learns of a refused launch.
std::string with_error_probe(const std::string& source);

struct GpuSessionOptions {
  Card card;
  fs::path library;                        // The student's.
  std::string source_name;                 // Their file, as findings show it.
  std::chrono::milliseconds limit{20000};  // Of one call, host and device together.
  std::vector<fs::path> library_folders;   // Of shared libraries that loaded code needs.
  // With a Python, the student's code is this text of a kernel.py, and there is no library.
  std::optional<toolchain::Python> python{};
  std::string source_text{};
};

// The student's library on a real card, which the session has to itself among all graders on the
// machine. The constructor and every method may throw CardUnavailable.
class GpuSession : public sessions::Session {
 public:
  using Library = uint32_t;
  static constexpr Library kStudent = 0;

  explicit GpuSession(GpuSessionOptions options);

  sessions::DeviceAddress allocate(const sessions::BufferSpec& spec) override;
  void write(sessions::DeviceAddress buffer, std::span<const std::byte> bytes) override;
  sessions::BufferContents read(sessions::DeviceAddress buffer) override;
  void release_buffers() override;
  sessions::CallResult call(const sessions::Call& call) override;
  bool usable() const override { return driver_ != nullptr; }

  // The rest serves timing (contest.h), which replays the last call on the same buffers.
  const Card& card() const { return options_.card; }
  const std::vector<GuardedBuffer>& buffers() const { return buffers_; }
  const std::optional<sessions::Call>& last_call() const { return last_call_; }

  // Loads another library with the same entries into the same process.
  Library load(const fs::path& library);
  // Likewise the text of a kernel.py, in a session that has a Python.
  Library load_python(const std::string& source);
  // Memory that goes with the buffers.
  sessions::DeviceAddress reserve(uint64_t bytes);
  void change(const protocol::GpuChanges& changes);
  std::vector<std::byte> read_bytes(sessions::DeviceAddress address, uint64_t bytes);

  // Makes the changes `before`, empties the L2, times `call`, and the moment that its work has
  // ended makes the changes `after`. Gives milliseconds, or nothing once take_findings() has a
  // cause.
  std::optional<double> time(Library library, const sessions::Call& call,
                             const protocol::GpuChanges& before, const protocol::GpuChanges& after);
  // What the same method measures for a kernel that does nothing.
  std::optional<double> time_empty_kernel();
  // What has gone wrong since the last call, damaged guard bands included.
  std::vector<results::Finding> take_findings();

 private:
  void start_driver();
  Library load(const std::string& bytes, std::string_view extension);
  // Gives the reply to `parse`, unless the student's code has made an answer impossible.
  template <typename Parse>
  void ask(protocol::GpuRequest request, const protocol::Writer& message, Parse parse);
  void tell(protocol::GpuRequest request, const protocol::Writer& message);
  void blame(const RequestFailed& failure);
  void end_with(results::Finding finding);
  void check_guard_bands();
  GuardedBuffer& buffer_at(sessions::DeviceAddress address);

  GpuSessionOptions options_;
  std::shared_ptr<CardLock> lock_;
  support::ScratchFolder scratch_;
  std::unique_ptr<DriverProcess> driver_;
  Library libraries_ = 0;
  std::vector<GuardedBuffer> buffers_;
  std::vector<sessions::DeviceAddress> allocations_;
  std::optional<sessions::Call> last_call_;
  std::string entry_;  // The last that was called, in any case.
  std::vector<results::Finding> findings_;
  std::string last_words_;  // Of a child that has gone.
};

}  // namespace warpschool::gpu
