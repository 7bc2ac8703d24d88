#include "simulator/protocol/message.h"

namespace warpschool::protocol {

Writer& Writer::put_text(std::string_view text) {
  put<uint64_t>(text.size());
  payload_.append(text);
  return *this;
}

Writer& Writer::put_bytes(std::span<const std::byte> bytes) {
  return put_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string_view Reader::get_text() { return take(get<uint64_t>()); }

std::span<const std::byte> Reader::get_bytes() { return std::as_bytes(std::span(get_text())); }

std::string_view Reader::take(size_t size) {
  if (size > rest_.size()) throw MalformedMessage("a message ends too early");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace warpschool::protocol
