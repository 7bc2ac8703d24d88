#include "simulator/runtime/guest.h"

#include <algorithm>

namespace warpschool::runtime {

using protocol::FromChild;
using protocol::kChunkBytes;
using protocol::MalformedMessage;
using protocol::Reader;
using protocol::ToChild;
using protocol::Writer;

void Guest::read(Range range, const Sink& sink) {
  channel_.send(ToChild::kRead, Writer().put(range));
  for (uint64_t done = 0; done < range.size; done += kChunkBytes) {
    const std::string payload = receive_data();
    const std::span<const std::byte> bytes = Reader(payload).get_bytes();
    if (bytes.size() != std::min<uint64_t>(kChunkBytes, range.size - done)) {
      throw MalformedMessage("memory arrived in a piece of the wrong size");
    }
    sink(done, bytes);
  }
}

void Guest::read(Address from, std::span<std::byte> bytes) {
  read({from, bytes.size()}, [&](uint64_t offset, std::span<const std::byte> piece) {
    std::ranges::copy(piece, bytes.subspan(offset).begin());
  });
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
