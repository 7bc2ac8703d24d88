#pragma once

#include "simulator/checks/provenance/calculator.h"
#include "simulator/checks/provenance/rule.h"
#include "simulator/machine/registers.h"

// How tags pass from registers to registers. Each function is for an instruction that has run.
namespace warpschool::provenance {

struct Flow {
  const machine::Step& step;
  const Rule& rule;
  std::span<const machine::Lanes64> sources;  // Their bits before the instruction.
  RegisterTags& tags;
  Calculator calculator;

  const std::string& opcode() const { return step.place.instruction->source->opcode; }
  const Tags& source_tags(size_t source, unsigned lane) const {
    return tags.get(step.operands.sources[source], lane);
  }
  Operand read(size_t source, unsigned lane, ptx::Type type, unsigned byte = 0) const {
    return calculator.read(&source_tags(source, lane)[byte], sources[source][lane] >> 8 * byte,
                           type);
  }
};

void follow_lane(const Flow& flow, unsigned lane);
void follow_matrix_product(const Flow& flow);

}  // namespace warpschool::provenance
