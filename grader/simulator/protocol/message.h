#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

// Both ends are on one machine, so values cross in its own byte order.
namespace warpschool::protocol {

// The other end sent something that the protocol does not allow.
class MalformedMessage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A type for which any bytes are a value. A struct that is sent must hold no bool and no pointer.
template <typename T>
concept Plain =
    std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::is_same_v<T, bool>;

// Builds the payload of a message.
class Writer {
 public:
  template <Plain T>
  Writer& put(const T& value) {
    payload_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }
  Writer& put_text(std::string_view text);
  Writer& put_bytes(std::span<const std::byte> bytes);

  const std::string& payload() const { return payload_; }

 private:
  std::string payload_;
};

// Takes a payload apart, and throws MalformedMessage rather than read past its end.
// The views that it returns point into the payload.
class Reader {
 public:
  explicit Reader(std::string_view payload) : rest_(payload) {}

  template <Plain T>
  T get() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view get_text();
  std::span<const std::byte> get_bytes();

  std::string_view rest() const { return rest_; }
  bool at_end() const { return rest_.empty(); }

 private:
  std::string_view take(size_t size);

  std::string_view rest_;
};

struct Message {
  uint32_t type = 0;
  std::string payload;

  template <typename Enum>
  bool is(Enum expected) const {
    return type == static_cast<uint32_t>(expected);
  }
};

}  // namespace warpschool::protocol
