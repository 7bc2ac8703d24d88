#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "results/index.h"
#include "simulator/machine/launch.h"
#include "simulator/ptx/type.h"

// Where each value came from: a graph whose leaves are elements of global memory, and constants.
namespace warpschool::provenance {

// Indices into a Record. Zero is none, and an operand's id is below its result's.
using ValueId = uint32_t;
using StoreId = uint32_t;

enum class Operation : uint8_t {
  kInput,  // An element of global memory that no kernel had written.
  kConstant,
  kFiller,   // A constant that a thread took in place of a load, because it was masked off.
  kUnknown,  // It depends on inputs in a way that was not followed.
  kAdd,
  kSubtract,
  kMultiply,
  kMultiplyAdd,
  kDivide,
  kReciprocal,
  kSquareRoot,
  kReciprocalRoot,
  kExp2,
  kMin,
  kMax,
  kNegate,
  kAbsolute,
  kConvert,
  kSelect,  // The value that was chosen, and the condition.
  kOther,
};

// In the user's own file. A function of any other file counts as the line that calls it.
struct Line {
  int number = 0;
  int called_from = 0;  // The outermost call that it was inlined at, if any.

  auto operator<=>(const Line&) const = default;
};

struct Thread {
  results::Index block;
  results::Index thread;

  bool operator==(const Thread&) const = default;
};

struct Value {
  double number = 0;
  std::array<ValueId, 3> operands{};
  uint32_t load = 0;  // Of an input: an index into Record::loads.
  Line line;          // Of a filler: that of the load.
  Operation operation = Operation::kConstant;
  ptx::Type type = ptx::Type::b32;
  bool has_filler = false;  // It is a filler, or comes from one.
};

struct Load {
  machine::Address address = 0;
  ValueId value = 0;
  Thread by;
};

// Of one element of global memory.
struct Store {
  ValueId value = 0;
  StoreId previous = 0;  // Of the same element.
  Line line;
  Thread by;
  bool is_atomic = false;
};

// What cannot change a result is left out: adding a constant or filler that is zero, a term that
// such a zero multiplies, and the like.
struct Record {
  ValueId add(Value value);
  // The roots and all that they come from, in ascending order.
  std::vector<ValueId> ancestry(std::span<const ValueId> roots) const;

  std::deque<Value> values{Value{}};
  std::deque<Store> stores{Store{}};
  std::deque<Load> loads;  // Also those whose values were dropped.
  // Values that decided a branch or became an address. What depends on them so is not in the graph.
  std::vector<ValueId> conditions;
  // False once it has grown too large, or values have moved unseen. It then proves nothing.
  bool is_complete = true;
};

// The number that these bits are in that type.
double number_of(uint64_t bits, ptx::Type type);

}  // namespace warpschool::provenance
