#include "teaching/classroom/legacy_text.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstdint>

#include "support/errors.h"

namespace warpschool::classroom {

bool is_utf8(std::string_view bytes) { return to_utf8(bytes, "UTF-8").has_value(); }

bool is_unicode(std::string_view bytes) {
  // UTF-16 has a zero byte in every ASCII character, and no other text has one.
  return bytes.find('\0') != std::string_view::npos || is_utf8(bytes);
}

std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = ::iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    throw support::UsageError(
        fmt::format("there is no encoding `{}`; `iconv --list` names those that exist", encoding));
  }
  constexpr size_t kMostBytesPerByte = 4;
  std::string input(bytes);
  std::string output(bytes.size() * kMostBytesPerByte, '\0');
  char* from = input.data();
  char* to = output.data();
  size_t unread = input.size();
  size_t room = output.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv(converter, nullptr, nullptr, &to, &room);
  ::iconv_close(converter);
  if (unread > 0) return std::nullopt;
  output.resize(output.size() - room);
  return output;
}

std::string require_utf8(std::string_view bytes, const std::string& encoding,
                         const std::string& what) {
  if (std::optional<std::string> text = encoding.empty() ? std::nullopt : to_utf8(bytes, encoding))
    return std::move(*text);
  throw support::UsageError(fmt::format(
      "{} is not UTF-8{}. Name its encoding with --encoding.\n"
      "Chinese Windows writes GBK. Western Windows writes CP437 in a zip, and CP1252 in a sheet.",
      what, encoding.empty() ? "" : ", and not " + encoding));
}

std::string legible(std::string name) {
  if (!is_utf8(name))
    std::ranges::replace_if(
        name, [](unsigned char byte) { return byte >= 0x80; }, '?');
  return name;
}

}  // namespace warpschool::classroom
