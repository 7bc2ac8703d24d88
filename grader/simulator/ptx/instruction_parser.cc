#include "simulator/ptx/instruction_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "simulator/ptx/constant.h"

namespace warpschool::ptx {
namespace {

using Kind = Operand::Kind;

bool is_special_register(std::string_view name) {
  static constexpr auto kPrefixes = std::to_array<std::string_view>({"%tid",
                                                                     "%ntid",
                                                                     "%ctaid",
                                                                     "%nctaid",
                                                                     "%laneid",
                                                                     "%warpid",
                                                                     "%nwarpid",
                                                                     "%smid",
                                                                     "%nsmid",
                                                                     "%gridid",
                                                                     "%lanemask_",
                                                                     "%clock",
                                                                     "%globaltimer",
                                                                     "%pm",
                                                                     "%envreg",
                                                                     "%total_smem_size",
                                                                     "%dynamic_smem_size",
                                                                     "%aggr_smem_size",
                                                                     "%reserved_smem_offset",
                                                                     "%cluster",
                                                                     "%nclusterid",
                                                                     "%is_explicit_cluster",
                                                                     "%current_graph_exec"});
  return std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

class OperandParser {
 public:
  OperandParser(Lexer& lexer, Scopes& scopes) : lexer_(lexer), scopes_(scopes) {}

  Operand parse(bool in_call) {
    if (lexer_.accept("[")) return parse_address();
    if (in_call && lexer_.accept("(")) return parse_group(Kind::kList, ")");
    Operand first = lexer_.accept("{") ? parse_group(Kind::kVector, "}") : parse_scalar();
    if (!lexer_.accept("|")) return first;
    return {.kind = Kind::kPair, .elements = {std::move(first), parse_scalar()}};
  }

 private:
  bool at_name() const { return lexer_.at(Token::Kind::kName) && !lexer_.at("WARP_SZ"); }

  bool at_negated_name() const {
    if (!lexer_.at("-")) return false;
    Lexer ahead = lexer_;
    ahead.take();
    return ahead.at(Token::Kind::kName) && !ahead.at("WARP_SZ");
  }

  Operand parse_scalar() {
    if (lexer_.at("!") || at_negated_name()) {
      lexer_.take();
      Operand operand = parse_name();
      if (operand.kind != Kind::kReg) lexer_.fail("only a register can be negated");
      operand.negated = true;
      return operand;
    }
    if (!at_name()) return parse_constant(lexer_);
    if (lexer_.accept("_")) return {.kind = Kind::kSink};
    Operand operand = parse_name();
    if (operand.kind == Kind::kSymbol) operand.value = parse_offset(lexer_);
    return operand;
  }

  Operand parse_name() {
    const std::uint32_t line = lexer_.peek().line;
    const std::string_view name = lexer_.expect(Token::Kind::kName, "a name");
    if (auto found = scopes_.find(name)) return select(std::move(*found));
    if (is_special_register(name)) {
      Operand special{.kind = Kind::kSpecial, .name = std::string(name)};
      if (lexer_.at(Token::Kind::kDotted)) special.name += lexer_.take().text;
      return special;
    }
    return {.kind = Kind::kSymbol,
            .symbol = {Symbol::Kind::kLabel, scopes_.refer_to_label(name, line)}};
  }

  // Applies a suffix: the .x of a vector register, or the .b0 of a video instruction's operand.
  Operand select(Operand operand) {
    if (!lexer_.at(Token::Kind::kDotted) || operand.kind == Kind::kSymbol) return operand;
    const std::string_view suffix = lexer_.take().text.substr(1);
    if (operand.kind == Kind::kReg) {
      operand.name = suffix;
      return operand;
    }
    const std::size_t position = std::string_view("xyzwrgba").find(suffix);
    if (suffix.size() != 1 || position == std::string_view::npos ||
        position % 4 >= operand.elements.size()) {
      lexer_.fail(fmt::format("this vector has no element '.{}'", suffix));
    }
    return operand.elements[position % 4];
  }

  Operand parse_group(Kind kind, std::string_view closer) {
    Operand group{.kind = kind};
    if (kind == Kind::kList && lexer_.accept(closer)) return group;
    do {
      group.elements.push_back(parse_scalar());
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    return group;
  }

  Operand parse_address() {
    Operand address{.kind = Kind::kAddress};
    if (at_name()) {
      address.elements.push_back(parse_name());
      const Kind base = address.elements[0].kind;
      if (base != Kind::kReg && base != Kind::kSymbol) {
        lexer_.fail("an address must start with a register or a variable");
      }
      address.value = parse_offset(lexer_);
      // Texture and surface instructions put their coordinates here.
      while (lexer_.accept(",")) {
        address.elements.push_back(lexer_.accept("{") ? parse_group(Kind::kVector, "}")
                                                      : parse_scalar());
      }
    } else {
      address.value = parse_constant(lexer_).value;
    }
    lexer_.expect("]");
    return address;
  }

  Lexer& lexer_;
  Scopes& scopes_;
};

}  // namespace

std::optional<Guard> parse_guard(Lexer& lexer, Scopes& scopes) {
  if (!lexer.accept("@")) return std::nullopt;
  const bool negated = lexer.accept("!");
  const std::string_view name = lexer.expect(Token::Kind::kName, "a predicate");
  const auto predicate = scopes.find(name);
  if (!predicate || predicate->kind != Kind::kReg || predicate->type != Type::pred) {
    lexer.fail(fmt::format("'{}' is not a predicate register", name));
  }
  return Guard{predicate->index, negated};
}

Instruction parse_instruction(Lexer& lexer, Scopes& scopes, const Token& opcode) {
  Instruction instruction{.text = std::string(opcode.text),
                          .opcode = std::string(opcode.text),
                          .ptx_line = opcode.line};
  instruction.modifiers.reserve(2);
  while (lexer.at(Token::Kind::kDotted)) {
    const std::string_view modifier = lexer.take().text;
    instruction.text += modifier;
    instruction.modifiers.emplace_back(modifier.substr(1));
  }
  if (lexer.accept(";")) return instruction;
  OperandParser parser(lexer, scopes);
  instruction.operands.reserve(3);
  do {
    instruction.operands.push_back(parser.parse(opcode.text == "call"));
  } while (lexer.accept(","));
  lexer.expect(";");
  return instruction;
}

}  // namespace warpschool::ptx
