#include "simulator/ptx/scopes.h"

#include <fmt/format.h>

#include <charconv>

#include "simulator/ptx/parser.h"

namespace warpschool::ptx {

Scopes::Scopes(const ModuleNames& module_names, Function& function)
    : module_names_(module_names), function_(function) {
  function_.registers = {{"%cc", Type::pred}};
}

void Scopes::close() {
  const Scope closed = std::move(scopes_.back());
  scopes_.pop_back();
  for (const std::uint32_t ticket : closed.open_tickets) {
    Reference& reference = references_[ticket];
    if (const auto label = closed.labels.find(reference.name); label != closed.labels.end()) {
      reference.symbol = label->second;
    } else if (scopes_.empty()) {
      throw ParseError(reference.line, fmt::format("'{}' is not declared", reference.name));
    } else {
      scopes_.back().open_tickets.push_back(ticket);
    }
  }
}

bool Scopes::declare_symbol(std::string_view name, Symbol symbol) {
  return scopes_.back().names.emplace(name, Entry{.symbol = symbol}).second;
}

bool Scopes::declare_register(std::string_view name, Type type, unsigned vector_length) {
  const Entry entry{.type = type, .vector_length = vector_length};
  return scopes_.back().names.emplace(name, entry).second;
}

bool Scopes::declare_registers(std::string_view prefix, Type type, std::uint32_t count) {
  return scopes_.back().ranges.emplace(prefix, Range{type, count}).second;
}

bool Scopes::declare_label(std::string_view name, Symbol symbol) {
  return scopes_.back().labels.emplace(name, symbol).second;
}

std::optional<Operand> Scopes::find(std::string_view name) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    Entry* entry = find_in(*scope, name);
    if (entry == nullptr) continue;
    if (entry->symbol) return Operand{.kind = Operand::Kind::kSymbol, .symbol = *entry->symbol};
    return use_register(name, *entry);
  }
  const auto found = module_names_.find(name);
  if (found == module_names_.end()) return std::nullopt;
  return Operand{.kind = Operand::Kind::kSymbol, .symbol = found->second};
}

std::uint32_t Scopes::refer_to_label(std::string_view name, std::uint32_t line) {
  const auto ticket = static_cast<std::uint32_t>(references_.size());
  references_.push_back({name, line, {}});
  scopes_.back().open_tickets.push_back(ticket);
  return ticket;
}

Scopes::Entry* Scopes::find_in(Scope& scope, std::string_view name) {
  if (const auto found = scope.names.find(name); found != scope.names.end()) return &found->second;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const auto range = scope.ranges.find(name.substr(0, digits));
  if (range == scope.ranges.end()) return nullptr;
  std::uint32_t number = 0;
  const auto parsed = std::from_chars(name.begin() + digits, name.end(), number);
  if (parsed.ec != std::errc{} || number >= range->second.count) return nullptr;
  return &scope.names.emplace(name, Entry{.type = range->second.type}).first->second;
}

Operand Scopes::use_register(std::string_view name, Entry& entry) {
  if (!entry.first_register) {
    entry.first_register = static_cast<std::uint32_t>(function_.registers.size());
    function_.registers.insert(function_.registers.end(), entry.vector_length,
                               Register{std::string(name), entry.type});
  }
  Operand scalar{.kind = Operand::Kind::kReg, .type = entry.type, .index = *entry.first_register};
  if (entry.vector_length == 1) return scalar;
  Operand vector{.kind = Operand::Kind::kVector};
  for (unsigned i = 0; i < entry.vector_length; ++i, ++scalar.index) {
    vector.elements.push_back(scalar);
  }
  return vector;
}

}  // namespace warpschool::ptx
