#include "simulator/runtime/watched_launch.h"

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/footprint.h"

namespace warpschool::runtime {
namespace {

// Of each buffer, between streams. A strided kernel has a run for each element.
constexpr size_t kMostRunsCompared = 32;
constexpr uint64_t kBytesHiddenPerStep = 32;
constexpr uint64_t kStepsToLoad = 900;

// The child holds the true bytes of registered memory.
void refresh_registered(Context& context, std::span<const std::byte> parameters) {
  std::vector<Address> pointers(parameters.size() / sizeof(Address));
  std::ranges::copy(parameters.first(pointers.size() * sizeof(Address)),
                    std::as_writable_bytes(std::span(pointers)).begin());
  for (auto& [base, buffer] : context.buffers.all()) {
    if (buffer.place != Place::kRegistered) continue;
    const Range range{base, buffer.size};
    const auto points_in = [&](Address pointer) { return overlap(range, {pointer, 1}); };
    if (buffer.seen_by_kernels || std::ranges::any_of(pointers, points_in)) {
      context.guest.read(base, buffer.mirror);
    }
  }
}

bool uses_any(const results::Launch& launch, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(launch.instructions, [&](const auto& counted) {
    const auto has = [&](std::string_view part) {
      return counted.first.find(part) != std::string::npos;
    };
    return std::ranges::any_of(parts, has) && !has(".shared");
  });
}

// For each buffer that host code can read, by its base: one range that holds all its secret bytes.
using Secrets = std::map<Address, Range>;

void widen(Range& whole, Range part) {
  if (whole.size == 0) whole = part;
  const Address end = std::max(whole.address + whole.size, part.address + part.size);
  whole.address = std::min(whole.address, part.address);
  whole.size = end - whole.address;
}

Secrets reveal_to_kernel(Context& context, const Blindfold& blindfold) {
  Secrets secrets;
  for (const auto& [base, buffer] : context.buffers.all()) {
    if (buffer.place == Place::kDevice) continue;
    std::byte* const bytes = context.device.memory().find(base)->bytes;
    const std::span<std::byte> revealed = blindfold.reveal({bytes, buffer.size});
    if (!revealed.empty()) secrets[base] = {base + (revealed.data() - bytes), revealed.size()};
    context.spend(buffer.size / kBytesHiddenPerStep);
  }
  return secrets;
}

void hide_from_host(Context& context, Blindfold& blindfold, const Footprint& footprint,
                    Secrets secrets) {
  const machine::DeviceMemory& memory = context.device.memory();
  Secrets written;
  footprint.for_each_run(
      memory, [&](const machine::Allocation& buffer, machine::AccessKind kind, Range range) {
        const bool shows = kind != machine::AccessKind::kLoad &&
                           context.buffers.place_of(buffer.base) != Place::kDevice;
        if (shows) widen(written[buffer.base], range);
        return shows;
      });
  for (const auto& [base, range] : written) {
    if (!blindfold.may_see(range)) widen(secrets[base], range);
  }
  for (const auto& [base, range] : secrets)
    blindfold.hide({memory.find(base)->bytes + (range.address - base), range.size});
}

void hand_to_host(Context& context, const machine::Allocation& buffer, Range written) {
  const uint64_t offset = written.address - buffer.base;
  context.journal.bytes_to_host += written.size;
  // The host may overwrite these bytes unseen, so none may stay marked as undefined.
  std::fill_n(buffer.states.data() + offset, written.size, machine::ByteState::kHost);
  if (!is_reserved(buffer.base)) {
    context.guest.write(written.address, {buffer.bytes + offset, written.size});
  }
}

void publish(Context& context, const Footprint& footprint, const results::Launch& launch,
             Ticket ticket) {
  const Work work{ticket, context.site, say<"work.kernel(kernel)">(launch.kernel)};
  // Such a kernel may order its accesses by flags, which the host or another kernel polls.
  const bool may_signal_host = uses_any(launch, {".sys", "st.volatile"});
  const bool may_signal_kernel =
      may_signal_host || uses_any(launch, {".volatile", "membar", "fence", ".acq", ".release"});
  std::map<std::pair<Address, machine::AccessKind>, size_t> runs;
  footprint.for_each_run(context.device.memory(), [&](const machine::Allocation& buffer,
                                                      machine::AccessKind kind, Range range) {
    const Touch touch{range, kind};
    const bool compared = context.timeline.has_several_streams() && !may_signal_kernel &&
                          ++runs[{buffer.base, kind}] <= kMostRunsCompared;
    if (compared) context.stream_races.add(buffer, touch, work);
    const Place place = context.buffers.place_of(buffer.base);
    if (place == Place::kDevice) return compared;
    if (touch.writes()) hand_to_host(context, buffer, range);
    if (place != Place::kRegistered && !may_signal_host)
      context.in_flight.close(buffer, touch, work);
    return true;
  });
}

}  // namespace

checks::LaunchResult launch_in_stream(Context& context, machine::LaunchRequest request,
                                      StreamId stream) {
  const bool has_streams = context.timeline.has_several_streams();
  const bool has_host_memory = context.buffers.has_host_memory();
  if (has_host_memory) refresh_registered(context, request.parameters);
  std::optional<Blindfold>& blindfold = context.blindfold;
  Secrets secrets = blindfold ? reveal_to_kernel(context, *blindfold) : Secrets();
  Footprint footprint(has_streams);
  const RuntimeSettings& settings = context.settings;
  request.is_patient = settings.is_patient;
  request.jobs = settings.jobs;
  request.on_progress = settings.on_progress;
  request.is_host_memory = [&](Address address) { return context.guest.has_memory_at(address); };
  const bool is_watched = has_streams || has_host_memory;
  if (is_watched) request.memory_set_aside = Footprint::most_bytes(context.device.memory());
  checks::LaunchResult result = context.device.launch(request, is_watched ? &footprint : nullptr);
  if (settings.on_launch_end) settings.on_launch_end();
  if (blindfold) hide_from_host(context, *blindfold, footprint, std::move(secrets));
  // As on a GPU, a kernel's first launch takes longer, so that a timer with no warm-up shows it.
  const bool is_first = context.loaded_kernels.insert(request.kernel->symbol).second;
  const Ticket ticket =
      context.timeline.enqueue(stream, is_first ? kStepsToLoad + 2 * result.steps : result.steps);
  if (is_watched) publish(context, footprint, result.launch, ticket);
  return result;
}

}  // namespace warpschool::runtime
