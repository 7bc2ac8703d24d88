#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "simulator/ptx/type.h"

// A PTX module as plain data. Every name is resolved to an index, and every index is in range.
// The number and kinds of an instruction's operands are not checked: that is its decoder's job.
namespace warpschool::ptx {

struct Symbol {
  enum class Kind : std::uint8_t {
    kModuleVariable,  // Module::variables
    kFunction,        // Module::functions
    kParameter,       // Function::parameters
    kResult,          // Function::results
    kLocalVariable,   // Function::variables
    kLabel,           // Function::labels
    kBranchTargets,   // Function::branch_targets
    kPrototype,       // a .callprototype or .calltargets; carries no index
  };
  Kind kind = Kind::kModuleVariable;
  std::uint32_t index = 0;

  bool operator==(const Symbol&) const = default;
};

struct Operand {
  enum class Kind : std::uint8_t {
    kReg,      // `index` into Function::registers, declared as `type`; perhaps `negated`
    kSpecial,  // `name`, such as "%tid.x" or "%laneid"
    kInteger,  // `value`
    kF32,      // the bits in `value`
    kF64,      // the bits in `value`; also decimal literals
    kSymbol,   // the address of `symbol`, plus `value`
    kAddress,  // [elements[0] + value], where the base is a reg or a symbol; or [value]
    kVector,   // {elements}
    kPair,     // elements[0]|elements[1]
    kList,     // (elements): a call's results or arguments
    kSink,     // _
  };
  Kind kind = Kind::kSink;
  Type type = Type::b32;
  bool negated = false;  // !p, or the -a of a video instruction
  std::uint32_t index = 0;
  Symbol symbol;
  std::int64_t value = 0;
  std::string name;  // of a special register; for a reg, a video selector such as "b3210"
  std::vector<Operand> elements;

  bool is_immediate() const {
    return kind == Kind::kInteger || kind == Kind::kF32 || kind == Kind::kF64;
  }
  /// An immediate's bits, converted as an instruction of that type would read it.
  std::uint64_t bits_as(Type wanted) const;
};

struct Guard {
  std::uint32_t predicate = 0;  // into Function::registers
  bool negated = false;
};

/// One .loc directive.
struct Location {
  std::uint32_t file = 0;  // a key of Module::files
  std::uint32_t line = 0;  // 0 for code that the compiler made up
  std::uint32_t column = 0;
  std::optional<std::uint32_t> inlined_at;  // an earlier entry of Module::locations
};

struct Instruction {
  std::optional<Guard> guard;
  std::string text;                    // "ld.global.v4.f32"
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // "global", "v4", "f32"
  std::vector<Operand> operands;
  std::uint32_t ptx_line = 0;
  std::optional<std::uint32_t> location;  // into Module::locations

  bool has(std::string_view modifier) const;
  /// The modifiers that are types, in order.
  std::vector<Type> types() const;
  /// The first modifier that is a state space; none means generic addressing.
  std::optional<Space> space() const;
};

/// A place in an initialiser that holds an address: (address + addend) >> shift, in `size` bytes.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t size = 8;
  std::uint32_t shift = 0;  // not 0 for the byte masks of packed structures: 0xFF00(x)
  Symbol symbol;            // a module variable or a function
  std::int64_t addend = 0;
  bool generic = false;  // generic(x), not x's address within its own space
};

struct Variable {
  std::string name;
  Space space = Space::kGlobal;
  Type type = Type::b8;  // of one element
  std::uint32_t alignment = 1;
  std::uint64_t size = 0;  // in bytes; 0 for `extern x[]`
  bool is_extern = false;
  bool is_managed = false;
  std::vector<std::uint8_t> initial_bytes;  // at most `size`; the rest are zero
  std::vector<Relocation> relocations;
};

struct Register {
  std::string name;
  Type type = Type::b32;
};

/// Register 0 of every function is a predicate that holds the carry flag of add.cc and its kin.
inline constexpr std::uint32_t kCarryRegister = 0;

struct Label {
  std::string name;
  std::uint32_t instruction = 0;  // into Function::instructions, or one past the last
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;  // false for vprintf, malloc, __assertfail and other externs
  std::vector<Variable> parameters;
  std::vector<Variable> results;
  std::optional<std::array<std::uint32_t, 3>> max_threads;       // .maxntid
  std::optional<std::array<std::uint32_t, 3>> required_threads;  // .reqntid
  std::optional<std::array<std::uint32_t, 3>> required_cluster;  // .reqnctapercluster
  bool needs_cluster = false;                                    // .explicitcluster

  // Nested { } scopes are flattened: each declaration has an entry of its own, so names may repeat.
  std::vector<Register> registers;  // only those that an instruction uses
  std::vector<Variable> variables;  // .local, .shared, and the .param variables of calls
  std::vector<Label> labels;
  std::vector<std::vector<std::uint32_t>> branch_targets;  // lists of indices into `labels`
  std::vector<Instruction> instructions;
};

struct Module {
  std::string version;  // "9.0"
  std::string target;   // "sm_80"
  std::vector<Variable> variables;
  std::vector<Function> functions;  // a declaration and its definition share one entry
  std::map<std::uint32_t, std::string> files;
  std::vector<Location> locations;

  const Function* find_function(std::string_view name) const;
};

struct SourceFrame {
  std::string_view file;  // points into the module
  std::uint32_t line = 0;

  bool operator==(const SourceFrame&) const = default;
};

/// Where the instruction was written, then each call that it was inlined at: innermost first.
/// Frames without a file or a line are left out.
std::vector<SourceFrame> source_frames(const Module& module, const Instruction& instruction);

}  // namespace warpschool::ptx
