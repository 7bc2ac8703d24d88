#pragma once

#include <optional>
#include <string>
#include <string_view>

// Text in an encoding such as GBK or CP437, which its bytes do not tell: the instructor names it.
namespace warpschool::classroom {

bool is_utf8(std::string_view bytes);

// UTF-8 or UTF-16, which support::decode_text reads unaided.
bool is_unicode(std::string_view bytes);

// Nothing if the bytes are not in that encoding. Throws a UsageError if iconv does not know it.
std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding);

// The same, or a UsageError that calls the text `what` and asks for --encoding.
std::string require_utf8(std::string_view bytes, const std::string& encoding,
                         const std::string& what);

// For a name that decides nothing: if it is not UTF-8, it shows "?" for each byte beyond ASCII.
std::string legible(std::string name);

}  // namespace warpschool::classroom
