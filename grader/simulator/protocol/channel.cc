#include "simulator/protocol/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace warpschool::protocol {
namespace {

// Tells a frame from text that a program wrote to the wrong descriptor.
constexpr uint32_t kMagic = 0x31435357;

struct Header {
  uint32_t magic = kMagic;
  uint32_t type = 0;
  uint64_t size = 0;
};

}  // namespace

bool Channel::send_frame(uint32_t type, std::string_view payload) {
  if (payload.size() > kMaxPayload) throw MalformedMessage("a message is too long to send");
  Header header{.type = type, .size = payload.size()};
  std::array<iovec, 2> parts{
      {{&header, sizeof header}, {const_cast<char*>(payload.data()), payload.size()}}};
  while (parts[0].iov_len + parts[1].iov_len > 0) {
    msghdr frame{};
    frame.msg_iov = parts.data();
    frame.msg_iovlen = parts.size();
    const ssize_t sent = sendmsg(socket_, &frame, MSG_NOSIGNAL | (wait_ ? MSG_DONTWAIT : 0));
    if (sent < 0 && !may_retry(POLLOUT)) return false;
    size_t left = std::max<ssize_t>(sent, 0);
    for (iovec& part : parts) {
      const size_t step = std::min(left, part.iov_len);
      part = {static_cast<char*>(part.iov_base) + step, part.iov_len - step};
      left -= step;
    }
  }
  return true;
}

std::optional<Message> Channel::receive() {
  Header header;
  if (!receive_exactly(reinterpret_cast<char*>(&header), sizeof header)) return std::nullopt;
  if (header.magic != kMagic) throw MalformedMessage("bytes arrived that are not a message");
  if (header.size > kMaxPayload) throw MalformedMessage("a message is too long");
  Message message{header.type, std::string(header.size, '\0')};
  if (!receive_exactly(message.payload.data(), header.size)) return std::nullopt;
  return message;
}

bool Channel::receive_exactly(char* into, size_t size) {
  while (size > 0) {
    const ssize_t got = recv(socket_, into, size, wait_ ? MSG_DONTWAIT : 0);
    if (got == 0 || (got < 0 && !may_retry(POLLIN))) return false;
    if (got < 0) continue;
    into += got;
    size -= got;
  }
  return true;
}

bool Channel::may_retry(short events) {
  return errno == EINTR || (errno == EAGAIN && wait_ && wait_(events));
}

}  // namespace warpschool::protocol
