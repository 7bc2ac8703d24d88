#include "simulator/checks/provenance/flow.h"

#include <algorithm>
#include <cmath>

namespace warpschool::provenance {
namespace {

using machine::Slot;
using machine::Storage;
using ptx::Type;

// A packed type counts as two of its elements.
Type element_of(Type type) {
  return type == Type::f16x2 ? Type::f16 : type == Type::bf16x2 ? Type::bf16 : type;
}

void compute(const Flow& flow, unsigned lane) {
  const auto& [results, sources, addresses] = flow.step.operands;
  constexpr size_t kMostSources = 4;
  const Type from = element_of(flow.rule.source_type);
  const bool is_packed = from != flow.rule.source_type;
  const bool packs = !is_packed && element_of(flow.rule.result_type) != flow.rule.result_type;
  std::array<Tags, 2> tags{};
  for (size_t index = 0; index < std::min(results.size(), tags.size()); ++index) {
    const bool is_flag = results[index].storage == Storage::kMask;
    const Type to = is_flag ? Type::pred : element_of(flow.rule.result_type);
    const unsigned size = std::min(ptx::size_of(to), kWidestValue);
    for (unsigned part = 0; part < ((is_packed || packs) && !is_flag ? 2U : 1U); ++part) {
      std::array<Operand, kMostSources> operands;
      size_t count = 0;
      for (size_t source = 0; source < std::min(sources.size(), kMostSources); ++source) {
        if (packs && source != 1 - part) continue;
        operands[count++] = sources[source].storage == Storage::kMask
                                ? flow.read(source, lane, Type::pred)
                                : flow.read(source, lane, from, is_packed ? 2 * part : 0);
      }
      // A test for infinity asks whether there is data, and not what it is.
      const auto is_no_data = [&](Operand operand) {
        return std::isinf(operand.number) && flow.calculator.is_made_up(operand);
      };
      if (flow.rule.kind == Rule::Kind::kCompare && std::ranges::any_of(operands, is_no_data))
        continue;
      const uint64_t bits = flow.step.registers.get(results[index], lane) >> 8 * size * part;
      const ValueId value = flow.calculator.compute(
          flow.rule.operation, std::span(operands).first(count), number_of(bits, to), to);
      for (unsigned byte = 0; byte < size; ++byte)
        tags[index][size * part + byte] = tag_of(value, byte);
    }
  }
  for (size_t index = 0; index < std::min(results.size(), tags.size()); ++index)
    flow.tags.set(results[index], lane, tags[index]);
}

// In a small case, nearly all of a tile is masked off, and nearly every multiply-add is one of
// these.
bool adds_nothing(const Flow& flow, unsigned lane) {
  const auto is_masked = [&](size_t side) {
    const Tag tag = flow.source_tags(side, lane)[0];
    return flow.sources[side][lane] == 0 && (tag == 0 || flow.calculator.is_filler(tag));
  };
  return flow.rule.operation == Operation::kMultiplyAdd && flow.rule.source_type == Type::f32 &&
         (is_masked(0) || is_masked(1)) &&
         flow.step.registers.get(flow.step.operands.results.front(), lane) == flow.sources[2][lane];
}

// Also `mov d, {a, b}` and `mov {a, b}, s`.
void move(const Flow& flow, unsigned lane) {
  const auto& [results, sources, addresses] = flow.step.operands;
  const size_t size = std::min(ptx::size_of(flow.rule.result_type), kWidestValue);
  Tags whole{};
  for (size_t i = 0, part = size / sources.size(); i < sources.size(); ++i)
    std::copy_n(flow.source_tags(i, lane).begin(), part, &whole[i * part]);
  for (size_t i = 0, part = size / results.size(); i < results.size(); ++i) {
    Tags tags{};
    std::copy_n(&whole[i * part], part, tags.begin());
    flow.tags.set(results[i], lane, tags);
  }
}

void select(const Flow& flow, unsigned lane) {
  const size_t chosen = flow.sources[2][lane] != 0 ? 0 : 1;
  const Slot result = flow.step.operands.results.front();
  const Operand condition = flow.read(2, lane, Type::pred);
  if (condition.id == 0) return flow.tags.set(result, lane, flow.source_tags(chosen, lane));
  const Type type = flow.rule.result_type;
  const std::array operands = {flow.read(chosen, lane, type), condition};
  const ValueId value =
      flow.calculator.compute(Operation::kSelect, operands, operands[0].number, type);
  flow.tags.set(result, lane, tags_of(value, ptx::size_of(type)));
}

// The tag of a byte of the result, if that byte is a constant or a copy of one source's.
std::optional<Tag> moved_byte(const Flow& flow, unsigned lane, unsigned byte) {
  const std::string& opcode = flow.opcode();
  const unsigned size = ptx::size_of(flow.rule.source_type);
  const Tags& first = flow.source_tags(0, lane);
  if (opcode == "cvt") return byte < size ? first[byte] : 0;
  const Tags& second = flow.source_tags(1, lane);
  if (opcode == "prmt") {
    const uint64_t choice = flow.sources[2][lane] >> 4 * byte & 15;
    const bool is_plain = flow.step.place.instruction->source->modifiers.size() == 1;
    if (choice >= 8 || !is_plain || flow.source_tags(2, lane) != Tags{}) return std::nullopt;
    return choice < 4 ? first[choice] : second[choice - 4];
  }
  if (opcode == "shl" || opcode == "shr") {
    const uint64_t bits = flow.sources[1][lane];
    if (bits % 8 != 0 || second != Tags{}) return std::nullopt;
    const uint64_t from = opcode == "shl" ? byte - bits / 8 : byte + bits / 8;
    return from < size ? first[from] : 0;
  }
  for (const size_t side : {0, 1}) {
    const Tag own = (side == 0 ? first : second)[byte];
    if (own != 0 && !flow.calculator.is_filler(own)) continue;
    const uint64_t bits = flow.sources[side][lane] >> 8 * byte & 0xff;
    if (bits == (opcode == "and" ? 0xff : 0)) return (side == 0 ? second : first)[byte];
    if (bits == 0) return 0;
  }
  return std::nullopt;
}

void move_bytes(const Flow& flow, unsigned lane) {
  Tags tags{};
  for (unsigned byte = 0; byte < ptx::size_of(flow.rule.result_type); ++byte) {
    const std::optional<Tag> tag = moved_byte(flow, lane, byte);
    if (!tag) return compute(flow, lane);
    tags[byte] = *tag;
  }
  flow.tags.set(flow.step.operands.results.front(), lane, tags);
}

}  // namespace

void follow_lane(const Flow& flow, unsigned lane) {
  switch (flow.rule.kind) {
    case Rule::Kind::kMove:
      return move(flow, lane);
    case Rule::Kind::kMoveBytes:
      return move_bytes(flow, lane);
    case Rule::Kind::kSelect:
      return select(flow, lane);
    default:
      if (!adds_nothing(flow, lane)) return compute(flow, lane);
      return flow.tags.set(flow.step.operands.results.front(), lane, flow.source_tags(2, lane));
  }
}

}  // namespace warpschool::provenance
