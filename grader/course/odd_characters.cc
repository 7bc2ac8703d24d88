#include "course/odd_characters.h"

#include <algorithm>
#include <span>
#include <utility>

#include "course/comparison.h"
#include "results/say.h"
#include "support/encoding.h"

namespace warpschool::course {
namespace {

using results::Phrase;
using results::say;

struct Range {
  char32_t first, last;
};

constexpr Range kSpaces[] = {{0x85, 0x85},     {0xA0, 0xA0},     {0x1680, 0x1680},
                             {0x2000, 0x200A}, {0x2028, 0x2029}, {0x202F, 0x202F},
                             {0x205F, 0x205F}, {0x2800, 0x2800}, {0x3000, 0x3000}};
constexpr Range kInvisible[] = {
    {0, 0x1F},        {0x7F, 0x9F},     {0xAD, 0xAD},     {0x34F, 0x34F},
    {0x61C, 0x61C},   {0x115F, 0x1160}, {0x17B4, 0x17B5}, {0x180B, 0x180F},
    {0x200B, 0x200F}, {0x202A, 0x202E}, {0x2060, 0x206F}, {0x3164, 0x3164},
    {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}, {0xFFA0, 0xFFA0}, {0xE0000, 0xE0FFF}};
// Less ª, µ and º, superscripts, subscripts and letter-like symbols, which C++ takes for letters.
constexpr Range kSymbols[] = {
    {0xA1, 0xA9},     {0xAB, 0xB1},     {0xB4, 0xB4},     {0xB6, 0xB8},     {0xBB, 0xBF},
    {0xD7, 0xD7},     {0xF7, 0xF7},     {0x2B9, 0x2BC},   {0x2C6, 0x2C6},   {0x2DC, 0x2DC},
    {0x37E, 0x37E},   {0x60C, 0x60C},   {0x61B, 0x61F},   {0x660, 0x66D},   {0x6F0, 0x6F9},
    {0x2010, 0x205E}, {0x20A0, 0x20CF}, {0x2190, 0x2BFF}, {0x3001, 0x3004}, {0x3008, 0x3020},
    {0x30FB, 0x30FB}, {0xFE10, 0xFE6F}, {0xFF01, 0xFF65}, {0xFFE0, 0xFFFF}, {0x1F000, 0x1FAFF}};

bool is_in(std::span<const Range> ranges, char32_t character) {
  return std::ranges::any_of(
      ranges, [&](Range range) { return character >= range.first && character <= range.last; });
}

std::string utf8(char32_t character) {
  std::string text;
  support::append_character(text, character);
  return text;
}

// What was meant by it; empty if that cannot be told.
std::string ascii_for(char32_t character) {
  constexpr std::pair<std::u32string_view, std::string_view> kTwins[] = {
      {U"‐‑‒—―", "-"},  {U"×∗·⋅", "*"},         {U"÷∕⁄", "/"},
      {U"≤⩽", "<="},    {U"≥⩾", ">="},          {U"≠", "!="},
      {U"→", "->"},     {U"…", "..."},          {U"【〔「", "["},
      {U"】〕」", "]"}, {U"《〈‹", "<"},        {U"》〉›", ">"},
      {U"´′ʼ`", "'"},   {U"\u037E\u061B", ";"}, {U"\u060C", ","},
      {U"\u061F", "?"}, {U"″", "\""},           {U"ˆ", "^"},
      {U"˜∼〜", "~"},   {U"∞", "INFINITY"}};
  for (const auto& [odd, ascii] : kTwins) {
    if (odd.find(character) != std::u32string_view::npos) return std::string(ascii);
  }
  const std::string folded = support::fold_to_ascii(utf8(character));
  return folded == utf8(character) ? "" : folded;
}

// The punctuation that two bytes are in GBK, Shift-JIS or Big5, which read as Latin-1. Else `lead`.
char32_t from_two_bytes(char32_t lead, char32_t second) {
  if (lead == 0xA3 && second >= 0xA1 && second <= 0xFE) return second - 0xA1 + 0xFF01;
  struct Page {
    char32_t lead;
    std::u32string_view seconds, characters;
  };
  for (const Page& page :
       {Page{0x81, U"@CDFGHI^efghijmnop{|\u0081", U"\u3000，．：；？！／‘’“”（）［］｛｝＋－＝"},
        Page{0xA1, U"@ADFGHI]^ab", U"\u3000，．；：？！（）｛｝"}}) {
    const size_t at = page.seconds.find(second);
    if (lead == page.lead && at != std::u32string_view::npos) return page.characters[at];
  }
  return lead;
}

Phrase describe(std::string_view rest, std::string_view language) {
  char32_t character = support::take_character(rest);
  if (!rest.empty()) character = from_two_bytes(character, support::take_character(rest));
  const auto code = static_cast<uint32_t>(character);
  if (is_in(kSpaces, character)) return say<"character.space(code)">(code);
  if (is_in(kInvisible, character)) return say<"character.invisible(code)">(code);
  const std::string typed = utf8(character);
  const std::string ascii = ascii_for(character);
  if (ascii.empty()) return say<"character.unknown(typed, code)">(typed, code);
  if (character >= 0xFF01)
    return say<"character.full_width(typed, ascii, language)">(typed, ascii, language);
  if (character >= 0x2018 && character <= 0x201F)
    return say<"character.curly(typed, ascii, language)">(typed, ascii, language);
  return say<"character.lookalike(typed, code, ascii, language)">(typed, code, ascii, language);
}

}  // namespace

bool is_odd_character(char32_t character) {
  return is_in(kSpaces, character) || is_in(kInvisible, character) || is_in(kSymbols, character);
}

results::Finding explain_invalid(const Token& token, std::string_view source,
                                 results::Language language) {
  results::Finding finding{.kind = results::FindingKind::kCompileError, .line = token.line};
  const auto indent = static_cast<size_t>(token.column);
  for (auto before = source.substr(token.begin - indent, indent); !before.empty(); ++finding.column)
    support::take_character(before);
  ++finding.column;
  finding.message = token.text.find_first_of("\"'") != std::string::npos
                        ? say<"character.open_quote">()
                    : token.text.starts_with('#')
                        ? say<"character.hash">()
                        : describe(source.substr(token.begin),
                                   language == results::Language::kCuda ? "C++" : "Python");
  return finding;
}

std::vector<results::Finding> invalid_characters(
    const std::vector<Token>& tokens, std::string_view source,
    const std::function<bool(const Token&)>& is_excused) {
  std::vector<results::Finding> findings;
  size_t previous_end = kNowhere;
  for (const Token& whole : tokens) {
    for (const Token& token : whole.parts.empty() ? std::span(&whole, 1) : std::span(whole.parts)) {
      if (token.kind != Token::Kind::kInvalid || (is_excused && is_excused(token))) continue;
      if (std::exchange(previous_end, token.end) != token.begin && findings.size() < kMostRefusals)
        findings.push_back(explain_invalid(token, source, results::Language::kCuda));
    }
  }
  return findings;
}

}  // namespace warpschool::course
