#include "simulator/runtime/guest.h"

#include <sys/uio.h>

#include <algorithm>

namespace warpschool::runtime {

using protocol::FromChild;
using protocol::kChunkBytes;
using protocol::MalformedMessage;
using protocol::Reader;
using protocol::ToChild;
using protocol::Writer;

// One copy in place of four, and no waiting for each other. Where the system forbids it, or the
// range is bad, the copy goes through the socket, so that the child faults as it would have.
bool Guest::copy_directly(Way way, Address theirs, const std::byte* ours, size_t size) {
  if (kind_ != GuestKind::kUsersOwn || size <= kChunkBytes) return false;
  // The answer also shows that all earlier orders have been followed.
  channel_.send(ToChild::kIdentify);
  const auto process = Reader(receive_data()).get<int32_t>();
  const iovec local{const_cast<std::byte*>(ours), size};
  const iovec remote{reinterpret_cast<void*>(theirs), size};
  const auto copy = way == Way::kFromChild ? process_vm_readv : process_vm_writev;
  return copy(process, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(size);
}

void Guest::read(Address from, std::span<std::byte> bytes) {
  if (copy_directly(Way::kFromChild, from, bytes.data(), bytes.size())) return;
  channel_.send(ToChild::kRead, Writer().put(Range{from, bytes.size()}));
  for (size_t done = 0; done < bytes.size(); done += kChunkBytes) {
    const std::string payload = receive_data();
    const std::span<const std::byte> piece = Reader(payload).get_bytes();
    if (piece.size() != std::min(kChunkBytes, bytes.size() - done)) {
      throw MalformedMessage("memory arrived in a piece of the wrong size");
    }
    std::copy_n(piece.data(), piece.size(), &bytes[done]);
  }
}

std::string Guest::read_text(Address from) {
  channel_.send(ToChild::kReadText, Writer().put(from));
  const std::string payload = receive_data();
  return std::string(Reader(payload).get_text().substr(0, kChunkBytes));
}

uint64_t Guest::measure(Address start) {
  channel_.send(ToChild::kMeasure, Writer().put(start));
  return Reader(receive_data()).get<uint64_t>();
}

protocol::Whereabouts Guest::locate(Address address) {
  channel_.send(ToChild::kLocate, Writer().put(address));
  return Reader(receive_data()).get<protocol::Whereabouts>();
}

bool Guest::has_memory_at(Address address) {
  if (address >= protocol::kReservedStart && address < protocol::kReservedEnd) return false;
  if (kind_ == GuestKind::kPython) return static_cast<int64_t>(address) >= int64_t{1} << 32;
  channel_.send(ToChild::kProbe, Writer().put(address));
  return Reader(receive_data()).get<uint8_t>() != 0;
}

std::vector<std::byte> Guest::read_parameters(Address pointers, const machine::KernelInfo& kernel) {
  std::vector<std::byte> parameters(kernel.parameter_bytes);
  if (kernel.parameters.empty()) return parameters;
  Writer order;
  order.put(pointers);
  for (const machine::Parameter& parameter : kernel.parameters) order.put(parameter.size);
  channel_.send(ToChild::kGather, order);

  const std::string payload = receive_data();
  std::span<const std::byte> rest = Reader(payload).get_bytes();
  for (const machine::Parameter& parameter : kernel.parameters) {
    if (rest.size() < parameter.size) throw MalformedMessage("a kernel's arguments are too short");
    std::ranges::copy(rest.first(parameter.size), parameters.begin() + parameter.offset);
    rest = rest.subspan(parameter.size);
  }
  return parameters;
}

void Guest::write(Address to, std::span<const std::byte> bytes) {
  if (copy_directly(Way::kToChild, to, bytes.data(), bytes.size())) return;
  for (size_t done = 0; done < bytes.size(); done += kChunkBytes) {
    const auto piece = bytes.subspan(done, std::min(kChunkBytes, bytes.size() - done));
    if (!channel_.send(ToChild::kWrite, Writer().put(to + done).put_bytes(piece))) return;
  }
}

void Guest::print(std::string_view text) {
  channel_.send(ToChild::kPrint, Writer().put_text(text));
}

void Guest::map(Range pages, uint64_t shared_offset) {
  channel_.send(ToChild::kMap, Writer().put(pages).put(shared_offset));
}

void Guest::protect(Range pages, int protection) {
  channel_.send(ToChild::kProtect, Writer().put(pages).put<int32_t>(protection));
}

std::string Guest::receive_data() {
  std::optional<protocol::Message> message = channel_.receive();
  if (!message) throw GuestGone();
  if (message->is(FromChild::kSignal)) {
    throw GuestFaulted(Reader(message->payload).get<protocol::Signal>());
  }
  if (!message->is(FromChild::kData)) throw MalformedMessage("a message arrived out of turn");
  return std::move(message->payload);
}

}  // namespace warpschool::runtime
