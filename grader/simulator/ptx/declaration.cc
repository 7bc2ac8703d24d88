#include "simulator/ptx/declaration.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "simulator/ptx/constant.h"

namespace warpschool::ptx {
namespace {

constexpr std::uint64_t kMaxVariableSize = std::uint64_t{1} << 40;
constexpr std::uint64_t kMaxInitializerSize = std::uint64_t{1} << 28;
constexpr std::size_t kMaxExtents = 16;

std::uint32_t parse_alignment(Lexer& lexer) {
  const std::uint64_t alignment = parse_count(lexer, "an alignment", 1U << 24);
  if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
  return static_cast<std::uint32_t>(alignment);
}

// ".ptr .global .align 16" describes what a parameter points to, not the parameter.
void skip_pointer_attributes(Lexer& lexer) {
  if (lexer.at(Token::Kind::kDotted) && parse_space(lexer.peek().text.substr(1))) lexer.take();
  if (lexer.accept(".align")) parse_alignment(lexer);
}

class InitializerParser {
 public:
  InitializerParser(Lexer& lexer, const ModuleNames& names, Declarator& declarator)
      : lexer_(lexer),
        names_(names),
        variable_(declarator.variable),
        extents_(declarator.extents) {}

  void parse(std::size_t level, std::uint64_t offset) {
    if (level == extents_.size()) {
      parse_element(offset);
      return;
    }
    std::uint64_t stride = size_of(variable_.type);
    for (std::size_t i = level + 1; i < extents_.size(); ++i) stride *= extents_[i];
    lexer_.expect("{");
    std::uint64_t count = 0;
    for (; !lexer_.accept("}"); ++count) {
      if (count > 0) lexer_.expect(",");
      if (count > 0 && count == extents_[level]) {
        lexer_.fail(fmt::format("too many values for '{}'", variable_.name));
      }
      if (offset + count * stride > kMaxInitializerSize) {
        lexer_.fail(fmt::format("the initialiser of '{}' is too large", variable_.name));
      }
      parse(level + 1, offset + count * stride);
    }
    if (extents_[level] == 0) variable_.size = count * stride;
  }

 private:
  void parse_element(std::uint64_t offset) {
    const unsigned size = size_of(variable_.type);
    variable_.initial_bytes.resize(offset + size);
    if (lexer_.at(Token::Kind::kName)) {
      parse_address({.offset = offset, .size = size});
      return;
    }
    std::uint64_t bits = parse_constant(lexer_).bits_as(variable_.type);
    if (lexer_.accept("(")) bits = parse_masked(bits, offset);
    for (unsigned i = 0; i < std::min(size, 8U); ++i) {
      variable_.initial_bytes[offset + i] = static_cast<std::uint8_t>(bits >> (8 * i));
    }
  }

  // 0xFF00(x) is the second byte of x.
  std::uint64_t parse_masked(std::uint64_t mask, std::uint64_t offset) {
    const auto shift = static_cast<std::uint32_t>(std::countr_zero(mask));
    if (mask == 0 || mask >> shift != 0xFF) lexer_.fail("a mask must select one byte");
    std::uint64_t bits = 0;
    if (lexer_.at(Token::Kind::kName)) {
      parse_address({.offset = offset, .size = 1, .shift = shift});
    } else {
      bits = (parse_constant(lexer_).bits_as(Type::b64) & mask) >> shift;
    }
    lexer_.expect(")");
    return bits;
  }

  void parse_address(Relocation relocation) {
    if (relocation.size > 8) lexer_.fail("an address cannot fill a 128-bit value");
    std::string_view name = lexer_.take().text;
    relocation.generic = name == "generic" && lexer_.accept("(");
    if (relocation.generic) {
      name = lexer_.expect(Token::Kind::kName, "a name");
      lexer_.expect(")");
    }
    const auto found = names_.find(name);
    if (found == names_.end()) lexer_.fail(fmt::format("'{}' is not declared", name));
    relocation.symbol = found->second;
    relocation.addend = parse_offset(lexer_);
    variable_.relocations.push_back(relocation);
  }

  Lexer& lexer_;
  const ModuleNames& names_;
  Variable& variable_;
  const std::vector<std::uint64_t>& extents_;
};

}  // namespace

Specifiers parse_specifiers(Lexer& lexer, Space space) {
  Specifiers specifiers{.space = space};
  std::optional<Type> type;
  while (lexer.at(Token::Kind::kDotted)) {
    const std::string_view word = lexer.take().text.substr(1);
    if (word == "align") {
      specifiers.alignment = parse_alignment(lexer);
    } else if (word == "v2" || word == "v4") {
      specifiers.vector_length = word == "v2" ? 2 : 4;
    } else if (word == "ptr") {
      skip_pointer_attributes(lexer);
    } else if (word == "attribute") {
      for (const std::string_view expected : {"(", ".managed", ")"}) lexer.expect(expected);
      specifiers.is_managed = true;
    } else if (word == "texref" || word == "samplerref" || word == "surfref") {
      type = Type::b64;
    } else {
      type = parse_type(word);
      if (!type) lexer.fail(fmt::format("'.{}' is not a type", word));
    }
  }
  if (!type) lexer.fail_expecting("a type");
  specifiers.type = *type;
  return specifiers;
}

Declarator parse_declarator(Lexer& lexer, const Specifiers& specifiers) {
  Declarator declarator{.name = lexer.expect(Token::Kind::kName, "a name")};
  const unsigned element_size = size_of(specifiers.type) * specifiers.vector_length;
  std::uint64_t size = element_size;
  while (lexer.accept("[")) {
    if (declarator.extents.size() == kMaxExtents) lexer.fail("this array has too many dimensions");
    const std::uint64_t extent =
        lexer.at("]") ? 0 : parse_count(lexer, "an array's length", kMaxVariableSize / size);
    if (extent == 0 && !declarator.extents.empty())
      lexer.fail("only the first length may be empty");
    lexer.expect("]");
    declarator.extents.push_back(extent);
    size *= std::max<std::uint64_t>(extent, 1);
  }
  if (specifiers.vector_length > 1) declarator.extents.push_back(specifiers.vector_length);
  const bool unsized = !declarator.extents.empty() && declarator.extents[0] == 0;
  declarator.variable = {.name = std::string(declarator.name),
                         .space = specifiers.space,
                         .type = specifiers.type,
                         .alignment = std::max(specifiers.alignment, element_size),
                         .size = unsized ? 0 : size,
                         .is_managed = specifiers.is_managed};
  return declarator;
}

void parse_initializer(Lexer& lexer, const ModuleNames& names, Declarator& declarator) {
  if (!lexer.accept("=")) return;
  const Space space = declarator.variable.space;
  if (space != Space::kGlobal && space != Space::kConstant) {
    lexer.fail("only .global and .const variables can have an initialiser");
  }
  InitializerParser(lexer, names, declarator).parse(0, 0);
}

}  // namespace warpschool::ptx
