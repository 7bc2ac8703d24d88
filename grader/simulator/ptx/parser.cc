#include "simulator/ptx/parser.h"

#include <fmt/format.h>

#include <utility>

#include "simulator/ptx/body_parser.h"
#include "simulator/ptx/constant.h"
#include "simulator/ptx/declaration.h"
#include "simulator/ptx/lexer.h"
#include "simulator/ptx/scopes.h"

namespace warpschool::ptx {
namespace {

bool is_octal(char c) { return c >= '0' && c <= '7'; }

// File names have their quotes, backslashes and non-ASCII bytes escaped as in C.
std::string unquote(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      text += literal[i];
    } else if (!is_octal(literal[i + 1])) {
      text += literal[++i];
    } else {
      int byte = 0;
      for (int digits = 0; digits < 3 && is_octal(literal[i + 1]); ++digits) {
        byte = byte * 8 + (literal[++i] - '0');
      }
      text += static_cast<char>(byte);
    }
  }
  return text;
}

class ModuleParser {
 public:
  explicit ModuleParser(std::string_view text) : lexer_(text) {}

  Module parse() && {
    lexer_.expect(".version");
    module_.version = lexer_.expect(Token::Kind::kNumber, "a version");
    while (!lexer_.at(Token::Kind::kEnd)) parse_directive();
    end_unit();
    return std::move(module_);
  }

 private:
  // Hides the unit's private names from the next one, and gives its files numbers of their own.
  void end_unit() {
    for (const std::string_view name : std::exchange(private_names_, {})) names_.erase(name);
    const std::uint32_t shift = std::exchange(first_free_file_, 0);
    for (; unit_start_ < module_.locations.size(); ++unit_start_)
      module_.locations[unit_start_].file += shift;
    for (auto& [number, path] : std::exchange(files_, {})) module_.files[number + shift] = path;
    if (!module_.files.empty()) first_free_file_ = module_.files.rbegin()->first + 1;
  }

  void parse_directive() {
    if (lexer_.accept(".version")) {
      end_unit();
      lexer_.expect(Token::Kind::kNumber, "a version");
    } else if (lexer_.accept(".target")) {
      module_.target = lexer_.expect(Token::Kind::kName, "a target");
      while (lexer_.accept(",")) lexer_.expect(Token::Kind::kName, "a target option");
    } else if (lexer_.accept(".address_size")) {
      if (!lexer_.accept("64")) lexer_.fail("only 64-bit addresses are supported");
    } else if (lexer_.accept(".file")) {
      parse_file();
    } else if (lexer_.accept(".section")) {
      lexer_.expect(Token::Kind::kDotted, "a section's name");
      lexer_.skip_braces();
    } else if (lexer_.accept(".pragma")) {
      skip_pragma(lexer_);
    } else if (lexer_.accept(".alias")) {
      parse_alias();
    } else if (!lexer_.accept(";")) {
      parse_declaration();
    }
  }

  void parse_file() {
    const std::uint32_t number = parse_count(lexer_, "a file number");
    files_[number] = unquote(lexer_.expect(Token::Kind::kString, "a file name"));
    while (lexer_.accept(",")) lexer_.expect(Token::Kind::kNumber, "a time stamp or a size");
  }

  void parse_alias() {
    const std::uint32_t alias = parse_function_name();
    lexer_.expect(",");
    Function copy = module_.functions[parse_function_name()];
    lexer_.expect(";");
    copy.name = module_.functions[alias].name;
    module_.functions[alias] = std::move(copy);
  }

  std::uint32_t parse_function_name() {
    const auto found = names_.find(lexer_.peek().text);
    if (found == names_.end() || found->second.kind != Symbol::Kind::kFunction) {
      lexer_.fail_expecting("a function's name");
    }
    lexer_.take();
    return found->second.index;
  }

  void parse_declaration() {
    const bool is_extern = lexer_.at(".extern");
    is_weak_ = lexer_.at(".weak") || lexer_.at(".common");
    is_private_ = !is_extern && !is_weak_ && !lexer_.at(".visible");
    if (!is_private_) lexer_.take();
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      parse_function(lexer_.take().text == ".entry");
      return;
    }
    const auto space =
        lexer_.at(Token::Kind::kDotted) ? parse_space(lexer_.peek().text.substr(1)) : std::nullopt;
    if (!space || space == Space::kParam) lexer_.fail_expecting("a function or a variable");
    lexer_.take();
    const Specifiers specifiers = parse_specifiers(lexer_, *space);
    do {
      parse_variable(specifiers, is_extern);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  // The entry of `list` that has this name; a new one at its first declaration.
  template <class T>
  T& declare(std::string_view name, Symbol::Kind kind, std::vector<T>& list, T placeholder) {
    const Symbol next{kind, static_cast<std::uint32_t>(list.size())};
    const auto [entry, is_new] = names_.emplace(name, next);
    if (is_new) list.push_back(std::move(placeholder));
    if (is_new && is_private_) private_names_.push_back(name);
    if (entry->second.kind != kind) lexer_.fail(fmt::format("'{}' is declared twice", name));
    return list[entry->second.index];
  }

  void parse_variable(const Specifiers& specifiers, bool is_extern) {
    Declarator declarator = parse_declarator(lexer_, specifiers);
    Variable& entry = declare(declarator.name, Symbol::Kind::kModuleVariable, module_.variables,
                              Variable{.is_extern = true});
    if (!entry.is_extern && !is_extern && !is_weak_) {
      lexer_.fail(fmt::format("'{}' is defined twice", declarator.name));
    }
    parse_initializer(lexer_, names_, declarator);
    declarator.variable.is_extern = is_extern;
    if (entry.is_extern) entry = std::move(declarator.variable);
  }

  void parse_function(bool is_kernel) {
    Function function{.is_kernel = is_kernel};
    std::vector<NamedSymbol> signature;
    if (!is_kernel) function.results = parse_parameters(Symbol::Kind::kResult, signature);
    const std::string_view name = lexer_.expect(Token::Kind::kName, "a function's name");
    function.name = name;
    function.parameters = parse_parameters(Symbol::Kind::kParameter, signature);
    parse_function_directives(function);

    Function& entry = declare(name, Symbol::Kind::kFunction, module_.functions, Function{});
    function.is_defined = !lexer_.accept(";");
    if (function.is_defined) {
      if (entry.is_defined && !is_weak_) lexer_.fail(fmt::format("'{}' is defined twice", name));
      parse_body(lexer_, module_, names_, signature, function);
    }
    if (!entry.is_defined) entry = std::move(function);
  }

  std::vector<Variable> parse_parameters(Symbol::Kind kind, std::vector<NamedSymbol>& signature) {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
    do {
      lexer_.expect(".param");
      Declarator declarator = parse_declarator(lexer_, parse_specifiers(lexer_, Space::kParam));
      signature.push_back({declarator.name, {kind, static_cast<std::uint32_t>(parameters.size())}});
      parameters.push_back(std::move(declarator.variable));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  // All but those that limit a launch are hints for ptxas.
  void parse_function_directives(Function& function) {
    while (lexer_.at(Token::Kind::kDotted)) {
      const std::string_view directive = lexer_.take().text;
      if (directive == ".pragma") {
        skip_pragma(lexer_);
      } else if (directive == ".maxntid") {
        function.max_threads = parse_dimensions();
      } else if (directive == ".reqntid") {
        function.required_threads = parse_dimensions();
      } else if (directive == ".reqnctapercluster") {
        function.required_cluster = parse_dimensions();
      } else if (directive == ".explicitcluster") {
        function.needs_cluster = true;
      } else if (lexer_.at(Token::Kind::kNumber)) {
        parse_dimensions();
      }
    }
  }

  std::array<std::uint32_t, 3> parse_dimensions() {
    std::array<std::uint32_t, 3> dimensions{1, 1, 1};
    std::size_t count = 0;
    do {
      dimensions[count++] = parse_count(lexer_, "a number of threads");
    } while (count < dimensions.size() && lexer_.accept(","));
    return dimensions;
  }

  Lexer lexer_;
  Module module_;
  ModuleNames names_;
  bool is_weak_ = false;  // These two are of the present declaration.
  bool is_private_ = false;

  // Of the present unit, which is what one source file gave.
  std::vector<std::string_view> private_names_;
  std::map<std::uint32_t, std::string> files_;
  std::size_t unit_start_ = 0;  // Its first location.
  std::uint32_t first_free_file_ = 0;
};

}  // namespace

Module parse(std::string_view text) {
  return ModuleParser(text.substr(0, text.find('\0'))).parse();
}

}  // namespace warpschool::ptx
