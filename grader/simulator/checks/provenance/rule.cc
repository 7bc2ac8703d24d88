#include "simulator/checks/provenance/rule.h"

#include <map>

namespace warpschool::provenance {
namespace {

using Kind = Rule::Kind;

Operation operation_named(std::string_view name) {
  using enum Operation;
  static const std::map<std::string_view, Operation> kOperations = {
      {"add", kAdd},         {"sub", kSubtract},         {"mul", kMultiply}, {"fma", kMultiplyAdd},
      {"mad", kMultiplyAdd}, {"div", kDivide},           {"ex2", kExp2},     {"rcp", kReciprocal},
      {"sqrt", kSquareRoot}, {"rsqrt", kReciprocalRoot}, {"min", kMin},      {"max", kMax},
      {"neg", kNegate},      {"abs", kAbsolute},         {"cvt", kConvert}};
  const auto found = kOperations.find(name);
  return found == kOperations.end() ? kOther : found->second;
}

Operation operation_of(const ptx::Instruction& instruction, const Rule& rule) {
  if (rule.kind == Kind::kAtomic) {
    for (const std::string_view name : {"add", "min", "max"}) {
      if (instruction.has(name)) return operation_named(name);
    }
  }
  for (const std::string_view further : {"hi", "sat", "relu", "rni", "rzi", "rmi", "rpi"}) {
    if (instruction.has(further)) return Operation::kOther;
  }
  return operation_named(instruction.opcode);
}

Kind kind_of(const ptx::Instruction& instruction, const Rule& rule) {
  using enum Rule::Kind;
  static const std::map<std::string_view, Kind> kKinds = {{"setp", kCompare},
                                                          {"set", kCompare},
                                                          {"mov", kMove},
                                                          {"and", kMoveBytes},
                                                          {"or", kMoveBytes},
                                                          {"shl", kMoveBytes},
                                                          {"shr", kMoveBytes},
                                                          {"prmt", kMoveBytes},
                                                          {"selp", kSelect},
                                                          {"shfl", kShuffle},
                                                          {"mma", kMultiplyMatrices},
                                                          {"vote", kAcrossLanes},
                                                          {"match", kAcrossLanes},
                                                          {"redux", kAcrossLanes},
                                                          {"bar", kAcrossLanes},
                                                          {"barrier", kAcrossLanes},
                                                          {"movmatrix", kAcrossLanes},
                                                          {"ld", kLoad},
                                                          {"ldu", kLoad},
                                                          {"ldmatrix", kLoadMatrices},
                                                          {"st", kStore},
                                                          {"atom", kAtomic},
                                                          {"red", kAtomic},
                                                          {"mbarrier", kBookkeeping},
                                                          {"call", kBookkeeping},
                                                          {"ret", kBookkeeping},
                                                          {"exit", kBookkeeping},
                                                          {"mapa", kUnfollowed},
                                                          {"wgmma", kUnfollowed}};
  const std::string& opcode = instruction.opcode;
  if (opcode == "wmma")
    return instruction.has("mma") ? kMultiplyMatrices : instruction.has("load") ? kLoad : kStore;
  if ((opcode == "atom" || opcode == "red") && !instruction.operands.back().elements.empty())
    return kUnfollowed;
  if (opcode == "cp") {
    if (instruction.has("bulk")) return kUnfollowed;
    return instruction.operands.size() >= 3 ? kAsyncCopy : kBookkeeping;
  }
  if (opcode == "cvt" && !ptx::is_float(rule.result_type) && !ptx::is_float(rule.source_type) &&
      !instruction.has("sat")) {
    return kMoveBytes;
  }
  const auto found = kKinds.find(opcode);
  if (found == kKinds.end()) return kCompute;
  return found->second == kMoveBytes && rule.result_type == ptx::Type::pred ? kCompute
                                                                            : found->second;
}

}  // namespace

Rule rule_of(const machine::Program& program, const machine::Instruction& instruction) {
  const ptx::Instruction& source = *instruction.source;
  Rule rule;
  if (const std::vector<ptx::Type> types = source.types(); !types.empty()) {
    rule.result_type = types.front();
    rule.source_type = types.back();
  }
  if (source.has("wide")) rule.result_type = ptx::Type::s64;
  rule.kind = kind_of(source, rule);
  rule.operation = operation_of(source, rule);
  rule.line.number = program.sites[instruction.site].line;
  rule.line.called_from = instruction.called_from;
  return rule;
}

}  // namespace warpschool::provenance
