#pragma once

#include <random>
#include <string>
#include <vector>

#include "execution/gpu/gpu_session.h"

namespace warpschool::gpu {

// How far apart two right results may lie in one buffer. Without one, they must have the same bits.
struct OutputTolerance {
  std::string buffer;
  double (*decode)(const void* element) = nullptr;
  double distance = 0;
};

struct Entrant {
  GpuSession::Library library = GpuSession::kStudent;
  std::vector<double> samples_ms;  // One a round.
  std::string mismatch;            // The first: "out[4096] was never written". Empty if none.
};

// Times libraries in turn on the session's last call. Each round has new inputs, and the outputs of
// every timed call are compared with those of the first library, the reference.
class Contest {
 public:
  // Warms up. The session must have made a call, and must keep its buffers meanwhile.
  Contest(GpuSession& session, const std::vector<GpuSession::Library>& libraries,
          std::vector<OutputTolerance> tolerances);

  // Adds so many rounds, or fewer if the code is very slow or breaks.
  void run(int rounds);

  const std::vector<Entrant>& entrants() const { return entrants_; }
  // A fault, a failed launch or a damaged guard band, which ends the contest.
  const std::vector<results::Finding>& findings() const { return findings_; }

 private:
  struct Source {
    const GuardedBuffer* buffer;
    sessions::DeviceAddress pristine;
  };
  struct Window {
    const GuardedBuffer* buffer;
    uint64_t first;  // In elements.
    uint64_t count;
  };

  bool run_round();
  protocol::GpuChanges fresh_buffers();
  void refill(const Source& source, protocol::GpuChanges& changes);
  std::vector<Window> choose_windows();
  std::string compare(const std::vector<Window>& windows, std::span<const std::byte> seen,
                      std::span<const std::byte> expected) const;
  std::string compare(const Window& window, std::span<const std::byte> seen,
                      std::span<const std::byte> expected) const;
  uint64_t draw(uint64_t low, uint64_t high);

  GpuSession& session_;
  sessions::Call call_;
  std::vector<OutputTolerance> tolerances_;
  std::vector<Entrant> entrants_;
  std::vector<Source> sources_;
  sessions::DeviceAddress snapshot_ = 0;
  std::vector<results::Finding> findings_;
  size_t rounds_ = 0;
  std::mt19937_64 random_{std::random_device{}()};  // Unlike a case's seed, it must be unforeseen.
};

}  // namespace warpschool::gpu
