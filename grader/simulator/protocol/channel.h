#pragma once

#include <functional>
#include <optional>

#include "simulator/protocol/message.h"

namespace warpschool::protocol {

// Split anything larger into several messages.
inline constexpr size_t kMaxPayload = size_t{64} << 20;

// Typed messages over a stream socket, which the caller owns.
class Channel {
 public:
  // Called whenever the socket would block, with POLLIN or POLLOUT. It returns true to try again
  // and false to give up. The trusted side enforces its limits here, so no child can stall it.
  using Wait = std::function<bool(short events)>;

  // Without `wait`, it blocks.
  explicit Channel(int socket, Wait wait = {}) : socket_(socket), wait_(std::move(wait)) {}

  // False when the other end has gone or `wait` gave up. Never raises SIGPIPE.
  template <typename Enum>
  bool send(Enum type, const Writer& message = {}) {
    return send_frame(static_cast<uint32_t>(type), message.payload());
  }

  // Allocates nothing, so a signal handler may use it.
  template <typename Enum, Plain T>
  bool send_plain(Enum type, const T& value) {
    return send_frame(static_cast<uint32_t>(type),
                      {reinterpret_cast<const char*>(&value), sizeof value});
  }

  // Nothing when the other end has gone or `wait` gave up. Throws MalformedMessage.
  std::optional<Message> receive();

 private:
  bool send_frame(uint32_t type, std::string_view payload);
  bool receive_exactly(char* into, size_t size);
  bool may_retry(short events);

  int socket_;
  Wait wait_;
};

}  // namespace warpschool::protocol
