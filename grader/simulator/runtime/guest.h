#pragma once

#include <exception>
#include <span>
#include <string>

#include "simulator/machine/launch.h"
#include "simulator/protocol/channel.h"
#include "simulator/protocol/sim_messages.h"

namespace warpschool::runtime {

using machine::Address;
using protocol::Range;
using protocol::Stack;

// Thrown when the child ends, or a limit ends the wait, where a message was due.
struct GuestGone : std::exception {};

// Thrown when the child faults on memory that it was asked for.
struct GuestFaulted : std::exception {
  explicit GuestFaulted(const protocol::Signal& fault) : signal(fault) {}

  protocol::Signal signal;
};

enum class GuestKind : uint8_t {
  kPython,    // It follows only the orders that Triton needs.
  kConfined,  // The stand-in, in the sandbox.
  kUsersOwn,  // The stand-in, with all the user's rights: a lie about its process gains it nothing.
};

// The child's own memory and output, while it waits for a call to return. It is not trusted:
// an answer of the wrong type or size is a MalformedMessage.
class Guest {
 public:
  Guest(protocol::Channel& channel, GuestKind kind) : channel_(channel), kind_(kind) {}

  void read(Address from, std::span<std::byte> bytes);
  template <protocol::Plain T>
  T read(Address from) {
    T value;
    read(from, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  std::string read_text(Address from);
  // The size of the block from malloc or new that starts here, rounded up. 0 if none is known.
  uint64_t measure(Address start);
  protocol::Whereabouts locate(Address address);
  // Outside the range that it keeps for the device. Of Python this is a guess.
  bool has_memory_at(Address address);
  // A kernel's parameters, laid out, from the array of pointers to them.
  std::vector<std::byte> read_parameters(Address pointers, const machine::KernelInfo& kernel);

  // These get no answer, so a fault that they cause is the next message.
  void write(Address to, std::span<const std::byte> bytes);
  void print(std::string_view text);
  void map(Range pages, uint64_t shared_offset);
  void protect(Range pages, int protection);

 private:
  enum class Way : uint8_t { kFromChild, kToChild };

  bool copy_directly(Way way, Address theirs, const std::byte* ours, size_t size);
  std::string receive_data();

  protocol::Channel& channel_;
  GuestKind kind_;
};

}  // namespace warpschool::runtime
