#pragma once

#include <array>
#include <string>
#include <vector>

#include "execution/protocol/entry.h"
#include "simulator/protocol/message.h"

namespace warpschool::guest {

// A call of an extern "C" function whose signature is known only at run time.
class EntryCall {
 public:
  // Reads what sessions::put_call wrote.
  explicit EntryCall(protocol::Reader& request);
  EntryCall(const EntryCall&) = delete;
  EntryCall& operator=(const EntryCall&) = delete;

  // The name to give to dlsym.
  const std::string& entry() const { return entry_; }

  // May be repeated. It allocates nothing, so it can be timed.
  void invoke(void* function);

  // Writes what sessions::take_result reads.
  void put_result(protocol::Writer& reply) const;

 private:
  std::string entry_;
  protocol::ValueKind returns_;
  std::array<uint64_t, protocol::kMaxArguments> integers_{};
  std::array<double, protocol::kMaxFloatArguments> floats_{};
  std::vector<std::vector<std::byte>> host_memory_;
  uint64_t result_ = 0;
};

}  // namespace warpschool::guest
