#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "simulator/ptx/module.h"

namespace warpschool::ptx {

/// The variables and functions of a module. Keys point into the PTX text.
using ModuleNames = std::unordered_map<std::string_view, Symbol>;

/// The names that are visible at one point of a function body, through its nested { } blocks.
class Scopes {
 public:
  Scopes(const ModuleNames& module_names, Function& function);

  std::size_t depth() const { return scopes_.size(); }
  void open() { scopes_.emplace_back(); }
  /// Throws ParseError when the outermost block closes on a label that was never defined.
  void close();

  // Each of these returns false if the innermost block has the name already.
  bool declare_symbol(std::string_view name, Symbol symbol);
  bool declare_register(std::string_view name, Type type, unsigned vector_length);
  bool declare_registers(std::string_view prefix, Type type, std::uint32_t count);
  bool declare_label(std::string_view name, Symbol symbol);

  /// A register, a vector of registers or a symbol. Registers join the function at first use.
  std::optional<Operand> find(std::string_view name);

  /// Labels may be used before they are defined, so a use is first given a ticket...
  std::uint32_t refer_to_label(std::string_view name, std::uint32_t line);
  /// ...which is exchanged once every block is closed.
  Symbol label_for(std::uint32_t ticket) const { return references_[ticket].symbol; }

 private:
  struct Entry {
    std::optional<Symbol> symbol;  // else it is a register
    Type type = Type::b32;
    unsigned vector_length = 1;
    std::optional<std::uint32_t> first_register;
  };
  struct Range {
    Type type;
    std::uint32_t count;
  };
  struct Scope {
    std::unordered_map<std::string_view, Entry> names;
    std::unordered_map<std::string_view, Range> ranges;
    std::unordered_map<std::string_view, Symbol> labels;
    std::vector<std::uint32_t> open_tickets;
  };
  struct Reference {
    std::string_view name;
    std::uint32_t line;
    Symbol symbol;
  };

  static Entry* find_in(Scope& scope, std::string_view name);
  Operand use_register(std::string_view name, Entry& entry);

  const ModuleNames& module_names_;
  Function& function_;
  std::vector<Scope> scopes_;
  std::vector<Reference> references_;
};

}  // namespace warpschool::ptx
