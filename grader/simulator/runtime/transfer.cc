#include "simulator/runtime/transfer.h"

#include <algorithm>

#include "results/say.h"
#include "simulator/runtime/host_bounds.h"

namespace warpschool::runtime {
namespace {

constexpr uint64_t kBytesPerStep = 128;
constexpr uint64_t kStepsPerRow = 16;

// One end of a transfer, whose range has been checked.
struct End {
  Rows rows;
  Place place = Place::kPageable;
  uint64_t span = 0;                          // From its first byte to its last.
  machine::Allocation* allocation = nullptr;  // Null if the child holds the bytes.

  Address row(uint64_t y, uint64_t z) const {
    return rows.start + (z * rows.rows_per_slice + y) * rows.pitch;
  }
  std::span<std::byte> bytes(Address address, uint64_t size) const {
    return {allocation->bytes + (address - allocation->base), size};
  }
  bool is_shared() const { return place == Place::kPinned || place == Place::kManaged; }
};

// a * b + c, or the largest number.
uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) {
  uint64_t result = 0;
  const bool overflows =
      __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result);
  return overflows ? UINT64_MAX : result;
}

bool is_empty(Extent extent) { return std::min({extent.width, extent.height, extent.depth}) == 0; }

uint64_t volume(Extent extent) {
  return multiply_add(multiply_add(extent.width, extent.height, 0), extent.depth, 0);
}

End check_end(Context& context, Rows rows, Extent extent, const Phrase& role) {
  if (rows.start == 0) {
    throw Refusal(CudaError::kInvalidValue, say<"copy.null(role)">(role));
  }
  if (extent.depth > 1 && rows.rows_per_slice < extent.height) {
    throw Refusal(CudaError::kInvalidValue, say<"copy.small_slice(role, rows, needed)">(
                                                role, rows.rows_per_slice, extent.height));
  }
  const uint64_t last_row = multiply_add(extent.depth - 1, rows.rows_per_slice, extent.height - 1);
  End end{rows, context.buffers.place_of(rows.start),
          multiply_add(last_row, rows.pitch, extent.width)};
  if (is_reserved(rows.start)) {
    end.allocation = &context.buffers.require({rows.start, end.span}, role);
  }
  return end;
}

void check_on_device(Context& context, const End& end, const Phrase& role) {
  if (end.place != Place::kPageable) return;
  if (!context.guest.has_memory_at(end.rows.start))
    throw Refusal(CudaError::kInvalidValue, say<"copy.wild(role, pointer)">(role, end.rows.start));
  throw Refusal(CudaError::kInvalidValue, say<"copy.not_on_device(role, is_variable)">(
                                              role, context.modules.is_variable(end.rows.start)));
}

// With unified addressing, the real runtime minds only a host pointer that is called a device's.
void check_direction(Context& context, const End& to, const End& from, Direction direction) {
  if (direction == Direction::kHostToDevice || direction == Direction::kDeviceToDevice) {
    check_on_device(context, to, say<"role.destination">());
  }
  if (direction == Direction::kDeviceToHost || direction == Direction::kDeviceToDevice) {
    check_on_device(context, from, say<"role.source">());
  }
}

void copy_row(Context& context, const End& to, const End& from, Address target, Range source) {
  machine::DeviceMemory& memory = context.device.memory();
  if (from.allocation == nullptr && to.allocation != nullptr) {
    context.guest.read(source.address, {memory.overwrite(target, source.size), source.size});
  } else if (from.allocation == nullptr) {
    std::vector<std::byte> piece;
    for (uint64_t done = 0; done < source.size; done += piece.size()) {
      piece.resize(std::min<uint64_t>(protocol::kChunkBytes, source.size - done));
      context.guest.read(source.address + done, piece);
      context.guest.write(target + done, piece);
    }
  } else if (to.allocation == nullptr) {
    context.guest.write(target, from.bytes(source.address, source.size));
  } else if (to.is_shared()) {
    // The host may write these bytes unseen, so they can never be marked as undefined.
    std::memmove(to.bytes(target, source.size).data(), from.bytes(source.address, 0).data(),
                 source.size);
  } else {
    memory.copy(target, source.address, source.size);
  }
}

// As copy_row, with account taken of what passes between the device and the host.
void pass_row(Context& context, const End& to, const End& from, Address target, Range source) {
  const bool leaves = from.place == Place::kDevice && to.place != Place::kDevice;
  const bool enters = from.place != Place::kDevice && to.place == Place::kDevice;
  std::optional<Blindfold>& blindfold = context.blindfold;
  if (leaves) context.journal.bytes_to_host += source.size;
  if (leaves && blindfold && !blindfold->may_see(source)) {
    std::vector<std::byte> decoys(source.size);
    context.device.memory().read(source.address, decoys);
    blindfold->hide(decoys);
    return context.write(target, decoys);
  }
  copy_row(context, to, from, target, source);
  if (enters && blindfold) blindfold->reveal(to.bytes(target, source.size));
}

template <typename Visit>
void for_each_row(Extent extent, const Visit& visit) {
  for (uint64_t z = 0; z < extent.depth; ++z) {
    for (uint64_t y = 0; y < extent.height; ++y) visit(y, z);
  }
}

Ticket enqueue(Context& context, Extent extent, Queue queue) {
  const uint64_t rows = multiply_add(extent.height, extent.depth, 0);
  const uint64_t steps = multiply_add(rows, kStepsPerRow, volume(extent) / kBytesPerStep);
  const Ticket ticket = context.timeline.enqueue(queue.value_or(StreamId::kDefault), steps);
  context.spend(steps);
  return ticket;
}

// Rows with gaps between them are left out, so that no byte is blamed that was not touched.
void put_in_flight(Context& context, const End& end, Extent extent, machine::AccessKind kind,
                   Ticket ticket) {
  if (end.allocation == nullptr || end.span != volume(extent)) return;
  put_in_flight(context, *end.allocation, {{end.rows.start, end.span}, kind}, ticket);
}

bool overruns_host_buffer(Context& context, const End& end, machine::AccessKind kind) {
  return end.place == Place::kPageable &&
         !fits_on_host(context, {{end.rows.start, end.span}, kind});
}

void warn_if_never_written(Context& context, const End& from) {
  const auto is_undefined = [](machine::ByteState state) {
    return state == machine::ByteState::kUndefined;
  };
  if (!std::ranges::all_of(context.device.memory().states(from.rows.start, from.span),
                           is_undefined)) {
    return;
  }
  const std::string& name = from.allocation->label.name;
  context.journal.add(HostFinding{
      .finding = {.kind = results::FindingKind::kUninitializedRead,
                  .severity = results::Severity::kWarning,
                  .message = say<"copy.never_written(buffer, call)">(name, context.call.name),
                  .buffer = name},
      .site = context.site});
}

void trace(Context& context, Address to, Address from, Extent extent, Queue queue) {
  context.call.stream = static_cast<uint64_t>(queue.value_or(StreamId::kDefault));
  context.call.object = to;
  context.call.other = from;
  context.call.bytes = volume(extent);
}

// The destination and the source. Nothing if there is nothing to copy.
std::optional<std::pair<End, End>> check_copy(Context& context, const Copy& what) {
  if (what.direction > Direction::kDefault) {
    throw Refusal(CudaError::kInvalidMemcpyDirection, say<"copy.no_direction">());
  }
  if (is_empty(what.extent)) return std::nullopt;
  const End to = check_end(context, what.to, what.extent, say<"role.destination">());
  const End from = check_end(context, what.from, what.extent, say<"role.source">());
  check_direction(context, to, from, what.direction);
  return std::pair(to, from);
}

std::optional<End> check_fill(Context& context, Rows rows, Extent extent) {
  if (is_empty(extent)) return std::nullopt;
  const End to = check_end(context, rows, extent, say<"role.destination">());
  check_on_device(context, to, say<"role.destination">());
  return to;
}

void copy_now(Context& context, const Copy& what, Queue queue, bool in_graph) {
  const Extent extent = what.extent;
  trace(context, what.to.start, what.from.start, extent, queue);
  const auto ends = check_copy(context, what);
  if (!ends) return;
  const End& to = ends->first;
  const End& from = ends->second;

  const Ticket ticket = enqueue(context, extent, queue);
  const bool on_device = to.place == Place::kDevice && from.place == Place::kDevice;
  const bool between_hosts = to.place != Place::kDevice && to.place != Place::kManaged &&
                             from.place != Place::kDevice && from.place != Place::kManaged;
  const bool host_waits = queue ? to.place == Place::kPageable || between_hosts ||
                                      (from.place == Place::kPageable && to.is_shared())
                                : !on_device;
  if (host_waits && !in_graph) context.wait_for(ticket.stream);
  if (context.fault != CudaError::kSuccess ||
      overruns_host_buffer(context, to, machine::AccessKind::kStore))
    return;
  if (overruns_host_buffer(context, from, machine::AccessKind::kLoad)) {
    // As if it had been copied, or each kernel that reads it would be reported too.
    context.device.memory().fill(to.rows.start, std::byte{}, to.span);
    return;
  }

  if (from.place == Place::kDevice && !on_device) warn_if_never_written(context, from);
  for_each_row(extent, [&](uint64_t y, uint64_t z) {
    pass_row(context, to, from, to.row(y, z), {from.row(y, z), extent.width});
  });
  put_in_flight(context, from, extent, machine::AccessKind::kLoad, ticket);
  put_in_flight(context, to, extent, machine::AccessKind::kStore, ticket);
}

void fill_now(Context& context, Rows rows, Pattern pattern, Extent extent, Queue queue) {
  trace(context, rows.start, 0, extent, queue);
  const std::optional<End> to = check_fill(context, rows, extent);
  if (!to) return;

  const Ticket ticket = enqueue(context, extent, queue);
  const bool host_waits = !queue && to->place != Place::kDevice;
  if (host_waits) context.wait_for(ticket.stream);
  for_each_row(extent, [&](uint64_t y, uint64_t z) {
    const Address start = to->row(y, z);
    // Registered memory has an allocation too, though the child holds the bytes.
    const machine::Allocation& buffer =
        context.buffers.require({start, extent.width}, say<"role.destination">());
    const std::span row(buffer.bytes + (start - buffer.base), extent.width);
    context.device.memory().fill(start, static_cast<std::byte>(pattern.value), row.size());
    for (size_t at = 0; pattern.size > 1 && at < row.size(); ++at)
      row[at] = static_cast<std::byte>(pattern.value >> (at % pattern.size * 8));
    if (to->allocation == nullptr) context.guest.write(start, row);
  });
  put_in_flight(context, *to, extent, machine::AccessKind::kStore, ticket);
}

// Only an Async call can be captured.
bool is_captured(Context& context, Queue queue) {
  if (!queue) context.captures.check_wait(StreamId::kDefault);
  return queue && context.captures.takes(*queue);
}

}  // namespace

void put_in_flight(Context& context, const machine::Allocation& buffer, Touch touch,
                   Ticket ticket) {
  const Work work{ticket, context.site, say<"work.call(call)">(context.call.name)};
  if (context.timeline.has_several_streams()) context.stream_races.add(buffer, touch, work);
  const Place place = context.buffers.place_of(buffer.base);
  if ((place == Place::kPinned || place == Place::kManaged) &&
      !context.timeline.is_finished(ticket))
    context.in_flight.close(buffer, touch, work);
}

Task copy_task(Context& context, const Copy& what) {
  check_copy(context, what);
  return {TaskType::kCopy,
          [=](Context& later, StreamId stream) { copy_now(later, what, stream, true); }};
}

Task fill_task(Context& context, Rows to, Pattern pattern, Extent extent) {
  check_fill(context, to, extent);
  return {TaskType::kFill,
          [=](Context& later, StreamId stream) { fill_now(later, to, pattern, extent, stream); }};
}

void copy(Context& context, const Copy& what, Queue queue) {
  if (!is_captured(context, queue)) return copy_now(context, what, queue, false);
  submit(context, queue.value_or(StreamId::kDefault), copy_task(context, what));
}

void fill(Context& context, Rows to, Pattern pattern, Extent extent, Queue queue) {
  if (!is_captured(context, queue)) return fill_now(context, to, pattern, extent, queue);
  submit(context, queue.value_or(StreamId::kDefault), fill_task(context, to, pattern, extent));
}

}  // namespace warpschool::runtime
