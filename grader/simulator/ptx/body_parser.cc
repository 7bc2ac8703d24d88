#include "simulator/ptx/body_parser.h"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "simulator/ptx/constant.h"
#include "simulator/ptx/declaration.h"
#include "simulator/ptx/instruction_parser.h"

namespace warpschool::ptx {
namespace {

constexpr std::size_t kMaxBlockDepth = 256;

template <class T>
Symbol append(std::vector<T>& list, T item, Symbol::Kind kind) {
  list.push_back(std::move(item));
  return {kind, static_cast<std::uint32_t>(list.size() - 1)};
}

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Module& module, const ModuleNames& module_names, Function& function)
      : lexer_(lexer),
        module_(module),
        module_names_(module_names),
        function_(function),
        scopes_(module_names, function) {}

  void parse(const std::vector<NamedSymbol>& signature) {
    scopes_.open();
    for (const auto& [name, symbol] : signature) {
      require_new(scopes_.declare_symbol(name, symbol), name);
    }
    lexer_.expect("{");
    scopes_.open();
    while (scopes_.depth() > 1) parse_statement();
    scopes_.close();
    resolve_labels();
  }

 private:
  void require_new(bool is_new, std::string_view name) const {
    if (!is_new) lexer_.fail(fmt::format("'{}' is declared twice", name));
  }

  void parse_statement() {
    if (lexer_.at(Token::Kind::kDotted)) {
      parse_directive();
    } else if (lexer_.accept("{")) {
      if (scopes_.depth() > kMaxBlockDepth) lexer_.fail("blocks are nested too deeply");
      scopes_.open();
    } else if (lexer_.accept("}")) {
      scopes_.close();
    } else if (!lexer_.accept(";")) {
      parse_label_or_instruction();
    }
  }

  void parse_label_or_instruction() {
    const std::optional<Guard> guard = parse_guard(lexer_, scopes_);
    if (!lexer_.at(Token::Kind::kName)) lexer_.fail_expecting("an instruction");
    const Token name = lexer_.take();
    if (!guard && lexer_.accept(":")) {
      require_new(scopes_.declare_label(name.text, parse_labelled(name.text)), name.text);
      return;
    }
    Instruction instruction = parse_instruction(lexer_, scopes_, name);
    instruction.guard = guard;
    instruction.location = location_;
    function_.instructions.push_back(std::move(instruction));
  }

  Symbol parse_labelled(std::string_view name) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      while (!lexer_.accept(";")) {
        if (lexer_.take().kind == Token::Kind::kEnd) lexer_.fail_expecting("';'");
      }
      return {Symbol::Kind::kPrototype, 0};
    }
    if (lexer_.accept(".branchtargets")) {
      return append(function_.branch_targets, parse_branch_targets(), Symbol::Kind::kBranchTargets);
    }
    const auto next = static_cast<std::uint32_t>(function_.instructions.size());
    return append(function_.labels, Label{std::string(name), next}, Symbol::Kind::kLabel);
  }

  std::vector<std::uint32_t> parse_branch_targets() {
    std::vector<std::uint32_t> tickets;
    do {
      const std::uint32_t line = lexer_.peek().line;
      tickets.push_back(scopes_.refer_to_label(lexer_.expect(Token::Kind::kName, "a label"), line));
    } while (lexer_.accept(","));
    lexer_.expect(";");
    return tickets;
  }

  void parse_directive() {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".reg")) {
      parse_registers();
    } else if (lexer_.accept(".pragma")) {
      skip_pragma(lexer_);
    } else if (const auto space = parse_space(lexer_.peek().text.substr(1))) {
      lexer_.take();
      parse_variables(*space);
    } else {
      lexer_.fail(fmt::format("'{}' cannot appear inside a function", lexer_.peek().text));
    }
  }

  void parse_registers() {
    const Specifiers specifiers = parse_specifiers(lexer_, Space::kLocal);
    do {
      const std::string_view name = lexer_.expect(Token::Kind::kName, "a register's name");
      if (lexer_.accept("<")) {
        const std::uint32_t count = parse_count(lexer_, "a number of registers");
        require_new(scopes_.declare_registers(name, specifiers.type, count), name);
        lexer_.expect(">");
      } else {
        require_new(scopes_.declare_register(name, specifiers.type, specifiers.vector_length),
                    name);
      }
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_variables(Space space) {
    const Specifiers specifiers = parse_specifiers(lexer_, space);
    do {
      Declarator declarator = parse_declarator(lexer_, specifiers);
      parse_initializer(lexer_, module_names_, declarator);
      Variable& variable = declarator.variable;
      const Symbol symbol =
          space == Space::kGlobal || space == Space::kConstant
              ? append(module_.variables, std::move(variable), Symbol::Kind::kModuleVariable)
              : append(function_.variables, std::move(variable), Symbol::Kind::kLocalVariable);
      require_new(scopes_.declare_symbol(declarator.name, symbol), declarator.name);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  // .loc 2 107 3, function_name $L__info_string0, inlined_at 1 14 5
  void parse_location() {
    Location location = parse_position();
    while (lexer_.accept(",")) {
      if (lexer_.accept("function_name")) {
        lexer_.take();
        parse_offset(lexer_);
      } else {
        lexer_.expect("inlined_at");
        location.inlined_at = find_call_site(parse_position());
      }
    }
    location_ = add_location(location);
  }

  Location parse_position() {
    return {.file = parse_count(lexer_, "a file number"),
            .line = parse_count(lexer_, "a line number"),
            .column = parse_count(lexer_, "a column number")};
  }

  // The latest .loc at a call site's position says where that call was inlined in its turn.
  std::uint32_t find_call_site(const Location& site) {
    const auto found = latest_at_.find({site.file, site.line, site.column});
    return found != latest_at_.end() ? found->second : add_location(site);
  }

  std::uint32_t add_location(const Location& location) {
    const auto index = static_cast<std::uint32_t>(module_.locations.size());
    module_.locations.push_back(location);
    latest_at_[{location.file, location.line, location.column}] = index;
    return index;
  }

  void resolve_labels() {
    for (Instruction& instruction : function_.instructions) resolve_labels(instruction.operands);
    for (std::vector<std::uint32_t>& targets : function_.branch_targets) {
      for (std::uint32_t& target : targets) {
        const Symbol symbol = scopes_.label_for(target);
        if (symbol.kind != Symbol::Kind::kLabel) lexer_.fail("a branch target must be a label");
        target = symbol.index;
      }
    }
  }

  void resolve_labels(std::vector<Operand>& operands) const {
    for (Operand& operand : operands) {
      if (operand.kind == Operand::Kind::kSymbol && operand.symbol.kind == Symbol::Kind::kLabel) {
        operand.symbol = scopes_.label_for(operand.symbol.index);
      }
      resolve_labels(operand.elements);
    }
  }

  Lexer& lexer_;
  Module& module_;
  const ModuleNames& module_names_;
  Function& function_;
  Scopes scopes_;
  std::optional<std::uint32_t> location_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::uint32_t> latest_at_;
};

}  // namespace

void parse_body(Lexer& lexer, Module& module, const ModuleNames& module_names,
                const std::vector<NamedSymbol>& signature, Function& function) {
  BodyParser(lexer, module, module_names, function).parse(signature);
}

void skip_pragma(Lexer& lexer) {
  do {
    lexer.expect(Token::Kind::kString, "a string");
  } while (lexer.accept(","));
  lexer.expect(";");
}

}  // namespace warpschool::ptx
