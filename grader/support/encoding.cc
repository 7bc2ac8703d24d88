#include "support/encoding.h"

#include <algorithm>

namespace warpschool::support {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr char32_t kByteOrderMark = 0xFEFF;

bool is_surrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xE000; }

char32_t from_windows_1252(unsigned char byte) {
  // The five unassigned bytes keep their codes: in Shift-JIS each begins a character.
  constexpr std::u32string_view kFrom0x80 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  return byte >= 0x80 && byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
}

enum class Encoding : unsigned char { kBytes, kUtf16Little, kUtf16Big };

// Without a mark, UTF-16 shows in the zero half of each ASCII character.
Encoding encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return Encoding::kUtf16Little;
  if (bytes.starts_with("\xFE\xFF")) return Encoding::kUtf16Big;
  size_t zeros[2] = {0, 0};
  for (size_t i = 0; i < bytes.size(); ++i) zeros[i % 2] += bytes[i] == '\0' ? 1 : 0;
  if (std::max(zeros[0], zeros[1]) * 4 <= bytes.size()) return Encoding::kBytes;
  return zeros[1] > zeros[0] ? Encoding::kUtf16Little : Encoding::kUtf16Big;
}

char32_t take_utf16(std::string_view& bytes, Encoding encoding) {
  const auto take_unit = [&]() -> char32_t {
    const std::string_view unit = bytes.substr(0, 2);
    bytes.remove_prefix(unit.size());
    if (unit.size() < 2) return kReplacement;
    const size_t high = encoding == Encoding::kUtf16Big ? 0 : 1;
    return static_cast<unsigned char>(unit[high]) << 8 | static_cast<unsigned char>(unit[1 - high]);
  };
  const char32_t first = take_unit();
  if (!is_surrogate(first)) return first;
  const char32_t second = take_unit();
  if (first >= 0xDC00 || second < 0xDC00 || second >= 0xE000) return kReplacement;
  return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
}

char32_t ascii_twin(char32_t character) {
  const auto among = [&](std::u32string_view set) { return set.find(character) != set.npos; };
  if (character >= 0xFF01 && character <= 0xFF5E) return character - 0xFF01 + '!';
  if (among(U"\u00A0\u2007\u2009\u202F\u3000")) return ' ';
  if (among(U"“”„«»")) return '"';
  if (among(U"‘’")) return '\'';
  if (among(U"−–")) return '-';
  if (among(U"、")) return ',';
  if (among(U"。")) return '.';
  return character;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const size_t length = lead < 0xC2 || lead > 0xF4 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  char32_t character = lead & (0x7F >> length);
  bool valid = length > 1 && text.size() >= length;
  for (size_t i = 1; valid && i < length; ++i) {
    valid = (text[i] & 0xC0) == 0x80;
    character = character << 6 | (text[i] & 0x3F);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
  valid = valid && character >= least && character <= 0x10FFFF && !is_surrogate(character);
  text.remove_prefix(valid ? length : 1);
  return valid ? character : from_windows_1252(lead);
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  int trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xFF80U >> trailing) | character >> (6 * trailing));
  while (trailing-- > 0) text += static_cast<char>(0x80 | (character >> (6 * trailing) & 0x3F));
}

std::string decode_text(std::string_view bytes) {
  const Encoding encoding = encoding_of(bytes);
  std::string text;
  text.reserve(bytes.size());
  for (char32_t previous = 0; !bytes.empty();) {
    const char32_t character =
        encoding == Encoding::kBytes ? take_character(bytes) : take_utf16(bytes, encoding);
    const bool old_end_of_file = character == 0x1A && bytes.empty();
    if (character != kByteOrderMark && !old_end_of_file &&
        (character != '\n' || previous != '\r')) {
      append_character(text, character == '\r' ? '\n' : character);
    }
    previous = character;
  }
  return text;
}

std::string fold_to_ascii(std::string_view utf8) {
  std::string text;
  while (!utf8.empty()) append_character(text, ascii_twin(take_character(utf8)));
  return text;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    const bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    const bool reorders = (character >= 0x202A && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    const bool layout = character == '\n' || character == '\t';
    append_character(safe, (control && !layout) || reorders ? U'?' : character);
  }
  return safe;
}

}  // namespace warpschool::support
