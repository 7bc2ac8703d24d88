#pragma once

#include "simulator/checks/provenance/tags.h"

namespace warpschool::provenance {

// A number, and its place in the record unless it is a constant.
struct Operand {
  ValueId id = 0;
  double number = 0;
};

// Adds the values of one instruction to a record.
class Calculator {
 public:
  Calculator(Record& record, Line line) : record_(record), line_(line) {}

  // What some bytes are when they are read as one number. `tags` has one for each.
  Operand read(const Tag* tags, uint64_t bits, ptx::Type type) const;
  // The value that an operation gave: none, or an operand, if that says as much.
  ValueId compute(Operation operation, std::span<const Operand> operands, double result,
                  ptx::Type type) const;
  // Gives a constant a place in the record too.
  ValueId kept(Operand operand, ptx::Type type) const;
  ValueId unknown() const { return record_.add({.line = line_, .operation = Operation::kUnknown}); }

  bool is_filler(Tag tag) const {
    return record_.values[value_in(tag)].operation == Operation::kFiller;
  }
  // Whether it is a zero that stands for no data.
  bool vanishes(Operand operand) const { return operand.number == 0 && is_made_up(operand); }
  bool is_made_up(Operand operand) const {
    return operand.id == 0 || record_.values[operand.id].has_filler;
  }

 private:
  ValueId mixture(const Tag* tags, unsigned size, double number, ptx::Type type) const;

  Record& record_;
  Line line_;
};

}  // namespace warpschool::provenance
