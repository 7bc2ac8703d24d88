#include "execution/gpu/card.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "execution/gpu/cuda_errors.h"
#include "execution/gpu/driver_process.h"

namespace warpschool::gpu {
namespace {

constexpr std::chrono::seconds kWakingTime{30};  // A sleeping card can take many seconds.

int fp32_lanes_per_multiprocessor(int capability) { return capability <= 80 ? 64 : 128; }

using Environment = std::map<std::string, std::string>;

Card ask_driver(const Environment& environment) {
  sandbox::Command command;
  command.environment = environment;
  command.policy.confined = false;  // No student code runs here.
  DriverProcess driver(command, "libcuda.so.1", kWakingTime);
  const std::string payload = driver.ask(protocol::GpuRequest::kDescribe);
  protocol::Reader reply(payload);
  const auto facts = reply.get<protocol::GpuFacts>();
  std::string name(reply.get_text());
  return card_from(facts, std::move(name), fs::absolute(reply.get_text()));
}

// The environment chooses the driver and the card.
Card remembered_card() {
  thread_local std::map<Environment, Card> found;
  const Environment environment = sandbox::inherited_environment();
  if (!found.contains(environment)) found.emplace(environment, ask_driver(environment));
  return found.at(environment);
}

}  // namespace

Card card_from(const protocol::GpuFacts& facts, std::string name, fs::path driver_library) {
  const int capability = facts.major * 10 + facts.minor;
  // Memory transfers on both edges of its clock, and a fused multiply-add is two operations.
  const double bytes_per_ms = 2.0 * facts.memory_clock_khz * facts.memory_bus_bits / 8;
  const double flops_per_ms =
      2.0 * facts.clock_khz * facts.multiprocessors * fp32_lanes_per_multiprocessor(capability);
  const auto count = [](int32_t fact) { return static_cast<uint32_t>(fact); };
  return {.name = std::move(name),
          .uuid = fmt::format("{:02x}", fmt::join(facts.uuid, "")),
          .capability = capability,
          .multiprocessors = facts.multiprocessors,
          .multiprocessor = {count(facts.resident_threads), count(facts.resident_blocks),
                             count(facts.shared_bytes), count(facts.reserved_shared_bytes)},
          .memory_bytes = facts.memory_bytes,
          .l2_bytes = static_cast<uint64_t>(facts.l2_bytes),
          .peak_gb_per_s = bytes_per_ms / 1e6,
          .peak_fp32_tflops = flops_per_ms / 1e9,
          .driver_version = facts.driver_version,
          .driver_library = std::move(driver_library)};
}

CardSearch find_card() {
  try {
    Card card = remembered_card();
    if (card.capability >= kOldestCapability) return {.card = std::move(card), .installed = true};
    return {.why_not = fmt::format("the {} is sm_{}, and the course needs sm_{} or later",
                                   card.name, card.capability, kOldestCapability),
            .installed = true};
  } catch (const RequestFailed& failure) {
    if (failure.source == protocol::GpuFailure::kNoDriver || failure.code == kCudaStubLibrary) {
      return {.why_not = "no NVIDIA driver is installed"};
    }
    if (failure.code == kCudaNoDevice) return {.why_not = "the NVIDIA driver sees no GPU"};
    return {.why_not = fmt::format("the NVIDIA driver does not work ({})", failure.what()),
            .installed = true};
  } catch (const DriverEnded& ended) {
    return {.why_not = fmt::format("the program that looks for a GPU {}", ended.what()),
            .installed = true};
  }
}

Card require_card() {
  CardSearch search = find_card();
  if (!search.card) throw CardUnavailable("no usable GPU: " + search.why_not);
  return std::move(*search.card);
}

std::string describe(const Card& card) {
  return fmt::format("{} (sm_{}, {} GiB, {:.0f} GB/s)", card.name, card.capability,
                     card.memory_bytes >> 30, card.peak_gb_per_s);
}

}  // namespace warpschool::gpu
