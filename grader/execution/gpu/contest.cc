#include "execution/gpu/contest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpschool::gpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kWarmUpRounds = 3;
constexpr std::chrono::milliseconds kWarmUpTime{50};  // An idle card takes time to raise its clock.
constexpr int kFewestRounds = 7;
constexpr std::chrono::seconds kLongestRun{3};
constexpr int kRandomWindows = 14;  // Besides the first and the last of each output.
constexpr uint64_t kWindowElements = 256;

bool is_read(const sessions::BufferSpec& spec) {
  return spec.role == sessions::BufferRole::kInput || spec.role == sessions::BufferRole::kInOut;
}

bool is_judged(const sessions::BufferSpec& spec) {
  return spec.role == sessions::BufferRole::kOutput || spec.role == sessions::BufferRole::kInOut;
}

sessions::Call last_call_of(const GpuSession& session) {
  const std::optional<sessions::Call>& call = session.last_call();
  if (!call) throw support::ToolError("the lesson's timing case makes no call");
  return *call;
}

}  // namespace

Contest::Contest(GpuSession& session, const std::vector<GpuSession::Library>& libraries,
                 std::vector<OutputTolerance> tolerances)
    : session_(session), call_(last_call_of(session)), tolerances_(std::move(tolerances)) {
  for (const GpuSession::Library library : libraries) entrants_.push_back({.library = library});
  uint64_t snapshot_bytes = 0;
  for (const GuardedBuffer& buffer : session_.buffers()) {
    const sessions::BufferSpec& spec = buffer.spec();
    snapshot_bytes += (kRandomWindows + 2) * kWindowElements * spec.element_size;
    if (!is_read(spec)) continue;
    const sessions::DeviceAddress pristine = session_.reserve(spec.bytes());
    session_.change(
        {.copies = {{pristine, buffer.original.value_or(buffer.address()), spec.bytes()}}});
    sources_.push_back({&buffer, pristine});
  }
  snapshot_ = session_.reserve(snapshot_bytes);

  bool running = run_round();  // Loads each library's kernels, however long that takes.
  const auto warm = Clock::now() + kWarmUpTime;
  for (int round = 1; running && (round < kWarmUpRounds || Clock::now() < warm); ++round) {
    running = run_round();
  }
  for (Entrant& entrant : entrants_) entrant.samples_ms.clear();
  findings_ = session_.take_findings();
}

void Contest::run(int rounds) {
  if (!findings_.empty()) return;
  const auto deadline = Clock::now() + kLongestRun;
  for (int round = 0; round < rounds && (round < kFewestRounds || Clock::now() < deadline);
       ++round) {
    if (!run_round()) break;
  }
  findings_ = session_.take_findings();
}

bool Contest::run_round() {
  const protocol::GpuChanges before = fresh_buffers();
  const std::vector<Window> windows = choose_windows();
  protocol::GpuChanges after;
  uint64_t bytes = 0;
  for (const Window& window : windows) {
    const uint64_t size = window.buffer->spec().element_size;
    after.copies.push_back(
        {snapshot_ + bytes, window.buffer->address() + window.first * size, window.count * size});
    bytes += window.count * size;
  }

  std::vector<std::vector<std::byte>> outputs(entrants_.size());
  for (size_t turn = 0; turn < entrants_.size(); ++turn) {
    const size_t index = (rounds_ + turn) % entrants_.size();  // Each takes a turn at going first.
    const std::optional<double> time =
        session_.time(entrants_[index].library, call_, before, after);
    outputs[index] = session_.read_bytes(snapshot_, bytes);
    if (!time || !session_.usable()) return false;
    entrants_[index].samples_ms.push_back(*time);
  }
  for (size_t index = 1; index < entrants_.size(); ++index) {
    std::string& mismatch = entrants_[index].mismatch;
    if (mismatch.empty()) mismatch = compare(windows, outputs[index], outputs[0]);
  }
  ++rounds_;
  return true;
}

protocol::GpuChanges Contest::fresh_buffers() {
  protocol::GpuChanges changes;
  for (const GuardedBuffer& buffer : session_.buffers()) {
    if (!is_read(buffer.spec())) changes.fills.push_back(buffer.poison());
  }
  for (const Source& source : sources_) refill(source, changes);
  return changes;
}

// Numbers become two random stretches of the original, which changes even their sum. Integers may
// be indices or lengths, so they stay as they are; if there is nothing else, they are rotated.
void Contest::refill(const Source& source, protocol::GpuChanges& changes) {
  const sessions::BufferSpec& spec = source.buffer->spec();
  const auto is_numbers = [](const Source& other) {
    return is_floating_point(other.buffer->spec());
  };
  const auto copy = [&](uint64_t to, uint64_t from, uint64_t count) {
    changes.copies.push_back({source.buffer->address() + to * spec.element_size,
                              source.pristine + from * spec.element_size,
                              count * spec.element_size});
  };
  const uint64_t head = draw(spec.count / 4, spec.count - spec.count / 4);
  const uint64_t tail = spec.count - head;
  if (is_numbers(source)) {
    copy(0, draw(0, tail), head);
    copy(head, draw(0, head), tail);
  } else if (std::ranges::none_of(sources_, is_numbers)) {
    copy(0, tail, head);
    copy(head, 0, tail);
  } else {
    copy(0, 0, spec.count);
  }
}

std::vector<Contest::Window> Contest::choose_windows() {
  std::vector<Window> windows;
  for (const GuardedBuffer& buffer : session_.buffers()) {
    if (!is_judged(buffer.spec())) continue;
    const uint64_t count = std::min<uint64_t>(kWindowElements, buffer.spec().count);
    const uint64_t last = buffer.spec().count - count;
    windows.push_back({&buffer, last, count});  // First, since late work would reach it last.
    if (last == 0) continue;
    for (int i = 0; i < kRandomWindows; ++i) windows.push_back({&buffer, draw(0, last), count});
    windows.push_back({&buffer, 0, count});
  }
  return windows;
}

std::string Contest::compare(const std::vector<Window>& windows, std::span<const std::byte> seen,
                             std::span<const std::byte> expected) const {
  uint64_t offset = 0;
  for (const Window& window : windows) {
    const uint64_t bytes = window.count * window.buffer->spec().element_size;
    std::string mismatch =
        compare(window, seen.subspan(offset, bytes), expected.subspan(offset, bytes));
    if (!mismatch.empty()) return mismatch;
    offset += bytes;
  }
  return {};
}

std::string Contest::compare(const Window& window, std::span<const std::byte> seen,
                             std::span<const std::byte> expected) const {
  if (std::ranges::equal(seen, expected)) return {};
  const sessions::BufferSpec& spec = window.buffer->spec();
  const auto tolerance = std::ranges::find(tolerances_, spec.name, &OutputTolerance::buffer);
  const std::vector<sessions::Writer> writers = window.buffer->writers(seen);
  for (uint64_t i = 0; i < window.count; ++i) {
    const auto ours = seen.subspan(i * spec.element_size, spec.element_size);
    const auto theirs = expected.subspan(i * spec.element_size, spec.element_size);
    if (std::ranges::equal(ours, theirs)) continue;
    const std::string element = fmt::format("{}[{}]", spec.name, window.first + i);
    if (writers[i * spec.element_size] == sessions::Writer::kNobody)
      return element + " was never written";
    if (tolerance == tolerances_.end()) return element + " differed from the reference's";
    const double value = tolerance->decode(ours.data());
    const double wanted = tolerance->decode(theirs.data());
    // An element that the reference leaves alone, or makes a NaN of, proves nothing.
    if (std::isnan(wanted) || std::abs(value - wanted) <= tolerance->distance) continue;
    return fmt::format("{} was {:g} where the reference had {:g}", element, value, wanted);
  }
  return {};
}

uint64_t Contest::draw(uint64_t low, uint64_t high) {
  return std::uniform_int_distribution<uint64_t>(low, high)(random_);
}

}  // namespace warpschool::gpu
