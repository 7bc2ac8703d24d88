#include "simulator/ptx/constant.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <charconv>
#include <limits>
#include <optional>
#include <utility>

namespace warpschool::ptx {
namespace {

using Kind = Operand::Kind;

constexpr int kMaxNesting = 64;

struct Value {
  Kind kind = Kind::kInteger;
  std::uint64_t bits = 0;
};

std::optional<Value> read_digits(Kind kind, std::string_view digits, int base) {
  std::uint64_t bits = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), bits, base);
  if (error != std::errc{} || end != digits.end()) return std::nullopt;
  return Value{kind, bits};
}

std::optional<Value> read_decimal_float(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return Value{Kind::kF64, std::bit_cast<std::uint64_t>(value)};
}

std::optional<Value> read_literal(std::string_view text) {
  if (text.ends_with('U')) text.remove_suffix(1);
  const int prefix = text.size() > 1 && text[0] == '0' ? text[1] | ' ' : 0;
  if (prefix == 'f' && text.size() == 10) return read_digits(Kind::kF32, text.substr(2), 16);
  if (prefix == 'd' && text.size() == 18) return read_digits(Kind::kF64, text.substr(2), 16);
  if (prefix == 'x') return read_digits(Kind::kInteger, text.substr(2), 16);
  if (prefix == 'b') return read_digits(Kind::kInteger, text.substr(2), 2);
  if (text.find_first_of(".eE") != std::string_view::npos) return read_decimal_float(text);
  return read_digits(Kind::kInteger, text, text[0] == '0' ? 8 : 10);
}

Value parse_literal(Lexer& lexer, std::string_view description) {
  if (!lexer.at(Token::Kind::kNumber)) lexer.fail_expecting(description);
  const auto value = read_literal(lexer.peek().text);
  if (!value) lexer.fail(fmt::format("'{}' is not a valid number", lexer.peek().text));
  lexer.take();
  return *value;
}

// 0 for a token that is no binary operator.
int precedence_of(const Token& token) {
  static constexpr std::array<std::pair<std::string_view, int>, 10> kTable{{{"|", 1},
                                                                            {"^", 2},
                                                                            {"&", 3},
                                                                            {"<<", 4},
                                                                            {">>", 4},
                                                                            {"+", 5},
                                                                            {"-", 5},
                                                                            {"*", 6},
                                                                            {"/", 6},
                                                                            {"%", 6}}};
  if (token.text == "," || token.text == ";") return 0;
  for (const auto& [text, precedence] : kTable) {
    if (token.text == text) return precedence;
  }
  return 0;
}

std::uint64_t integer_of(const Lexer& lexer, Value value) {
  if (value.kind != Kind::kInteger) lexer.fail("expected an integer, but found a float");
  return value.bits;
}

std::uint64_t apply(const Lexer& lexer, char operation, std::uint64_t a, std::uint64_t b) {
  const auto signed_a = static_cast<std::int64_t>(a);
  const auto signed_b = static_cast<std::int64_t>(b);
  switch (operation) {
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '&':
      return a & b;
    case '<':
      return a << (b % 64);
    case '>':
      return static_cast<std::uint64_t>(signed_a >> (b % 64));
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    default:
      break;
  }
  if (b == 0) lexer.fail("a constant is divided by zero");
  if (operation == '%') return a % b;
  return signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b);
}

Value negate(Value value) {
  if (value.kind == Kind::kInteger) return {value.kind, 0 - value.bits};
  return {value.kind, value.bits ^ (std::uint64_t{1} << (value.kind == Kind::kF32 ? 31 : 63))};
}

Value parse_binary(Lexer& lexer, int min_precedence, int depth);

Value parse_unary(Lexer& lexer, int depth) {
  if (depth > kMaxNesting) lexer.fail("this expression is nested too deeply");
  if (lexer.at(Token::Kind::kNumber)) return parse_literal(lexer, "a number");
  if (lexer.accept("-")) return negate(parse_unary(lexer, depth + 1));
  if (lexer.accept("+")) return parse_unary(lexer, depth + 1);
  if (lexer.accept("~")) return {Kind::kInteger, ~integer_of(lexer, parse_unary(lexer, depth + 1))};
  if (lexer.accept("WARP_SZ")) return {Kind::kInteger, 32};
  if (!lexer.accept("(")) lexer.fail_expecting("a value");
  const Value inner = parse_binary(lexer, 1, depth + 1);
  lexer.expect(")");
  return inner;
}

Value parse_binary(Lexer& lexer, int min_precedence, int depth) {
  Value left = parse_unary(lexer, depth);
  while (precedence_of(lexer.peek()) >= min_precedence) {
    const Token operation = lexer.take();
    const Value right = parse_binary(lexer, precedence_of(operation) + 1, depth + 1);
    left.bits = apply(lexer, operation.text[0], integer_of(lexer, left), integer_of(lexer, right));
  }
  return left;
}

}  // namespace

Operand parse_constant(Lexer& lexer) {
  const Value value = parse_binary(lexer, 1, 0);
  return {.kind = value.kind, .value = static_cast<std::int64_t>(value.bits)};
}

std::int64_t parse_offset(Lexer& lexer) {
  if (!lexer.at("+") && !lexer.at("-")) return 0;
  return static_cast<std::int64_t>(integer_of(lexer, parse_binary(lexer, 1, 0)));
}

std::uint64_t parse_count(Lexer& lexer, std::string_view description, std::uint64_t limit) {
  const std::uint64_t count = integer_of(lexer, parse_literal(lexer, description));
  if (count > limit) lexer.fail(fmt::format("{} is too large for {}", count, description));
  return count;
}

std::uint32_t parse_count(Lexer& lexer, std::string_view description) {
  return static_cast<std::uint32_t>(
      parse_count(lexer, description, std::numeric_limits<std::uint32_t>::max()));
}

}  // namespace warpschool::ptx
