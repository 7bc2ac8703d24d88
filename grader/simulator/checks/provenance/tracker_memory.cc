// How tags pass between registers and memory.
#include <algorithm>
#include <cstring>

#include "simulator/checks/provenance/tracker.h"
#include "simulator/machine/isa/fragment.h"

namespace warpschool::provenance {
namespace {

using Kind = Rule::Kind;
using machine::AccessKind;
using machine::EachBit;
using machine::Slot;
using machine::Step;

// How many bytes each register of a load or a store takes.
uint32_t bytes_per_register(const Step& step, const Rule& rule) {
  const uint32_t size = ptx::size_of(rule.source_type);
  return step.place.instruction->source->opcode == "wmma" ? std::max(size, 4U) : size;
}

double outcome_of(Operation operation, double old, double operand) {
  if (operation == Operation::kMin) return std::min(old, operand);
  return operation == Operation::kMax ? std::max(old, operand) : old + operand;
}

}  // namespace

void Tracker::prepare_cargo(const Step& step) {
  atomic_parts_.clear();
  copy_request_.reset();
  for (Cargo& cargo : cargo_) cargo.size = cargo.stored = 0;
  if (rule_.kind != Kind::kStore) return;
  const uint32_t size = bytes_per_register(step, rule_);
  for (const unsigned lane : EachBit(step.lanes)) {
    Cargo& cargo = cargo_[lane];
    for (const Slot source : step.operands.sources) {
      if (cargo.size + size > cargo.tags.size()) break;
      std::copy_n(tags_->get(source, lane).begin(), size, &cargo.tags[cargo.size]);
      cargo.size += size;
    }
  }
}

void Tracker::on_access(const machine::MemoryAccess& access) {
  if (!record_.is_complete || rule_.kind == Kind::kBookkeeping) return;
  constexpr std::array kFollowed = {Kind::kLoad, Kind::kLoadMatrices, Kind::kStore, Kind::kAtomic,
                                    Kind::kAsyncCopy};
  if (std::ranges::count(kFollowed, rule_.kind) == 0) return on_untold_move();
  const AccessKind kind = access.style.kind;
  const uint32_t width = access.style.width;
  // A cp.async counts from its start: a load before its delivery is an error in any case.
  if (rule_.kind == Kind::kAsyncCopy && kind == AccessKind::kStore) {
    if (copy_request_.value_or(access.request) != access.request) return;
    copy_request_ = access.request;
  }
  if (kind == AccessKind::kAtomic)
    atomic_parts_.push_back({access.region, access.style, access.addresses, access.lanes});
  for (const unsigned lane : EachBit(access.lanes)) {
    Cargo& cargo = cargo_[lane];
    uint32_t& done = kind == AccessKind::kStore ? cargo.stored : cargo.size;
    if (done + width > cargo.tags.size()) return on_untold_move();
    if (kind == AccessKind::kStore) {
      for (uint32_t byte = cargo.size; byte < done + width; ++byte) cargo.tags[byte] = 0;
      memory_.store(access, lane, rule_.line, &cargo.tags[done],
                    access.stored + size_t{lane} * width);
    } else {
      memory_.load(access, lane, rule_.line, &cargo.tags[done]);
    }
    done += width;
    if (kind != AccessKind::kAtomic) continue;
    std::memcpy(&atomic_parts_.back().found[lane],
                access.region.bytes + access.region.offset_of(access.addresses[lane], lane),
                std::min<size_t>(width, sizeof(uint64_t)));
  }
}

void Tracker::finish_load(const Step& step) {
  const uint32_t size = bytes_per_register(step, rule_);
  for (const unsigned lane : EachBit(step.lanes)) {
    const Cargo& cargo = cargo_[lane];
    uint32_t at = 0;
    for (const Slot result : step.operands.results) {
      if (at >= cargo.size) at = 0;  // A wmma fragment may hold its elements twice.
      Tags tags{};
      if (at + size <= cargo.size) std::copy_n(&cargo.tags[at], size, tags.begin());
      tags_->set(result, lane, tags);
      at += size;
    }
  }
}

void Tracker::finish_matrix_load(const Step& step) {
  const bool transposed = step.place.instruction->source->has("trans");
  for (size_t matrix = 0; matrix < step.operands.results.size(); ++matrix) {
    for (const unsigned lane : EachBit(step.lanes)) {
      Tags tags{};
      for (const unsigned half : {0, 1}) {
        const machine::isa::Cell cell = machine::isa::ldmatrix_cell(lane, half, transposed);
        const Cargo& row = cargo_[matrix * 8 + cell.row];
        if (row.size != 0)
          std::copy_n(&row.tags[size_t{2} * cell.column], 2, &tags[size_t{2} * half]);
      }
      tags_->set(step.operands.results[matrix], lane, tags);
    }
  }
}

// The lanes take their turns in order, so each finds what the one before it has left.
void Tracker::finish_atomic(const Flow& flow, const AtomicPart& part) {
  const ptx::Instruction& instruction = *flow.step.place.instruction->source;
  const std::vector<Slot>& results = flow.step.operands.results;
  const ptx::Type type = part.style.type;
  const uint32_t width = part.style.width;
  if (type == ptx::Type::f16x2 || type == ptx::Type::bf16x2 || width > kWidestValue)
    return on_untold_move();
  const bool swaps = instruction.has("cas");
  const bool exchanges = instruction.has("exch");
  const machine::MemoryAccess access{flow.step.place, part.style, part.region, part.addresses};
  std::map<machine::Address, Operand> latest;
  for (const unsigned lane : EachBit(part.lanes)) {
    const machine::Address address = part.addresses[lane];
    const auto [entry, is_first] = latest.try_emplace(address);
    Operand& held = entry->second;
    if (is_first) held = flow.calculator.read(cargo_[lane].tags.data(), part.found[lane], type);
    const std::array operands = {held, flow.read(swaps ? 1 : 0, lane, type)};
    if (!results.empty()) tags_->set(results.front(), lane, tags_of(held.id, width));
    if (swaps && held.number != number_of(flow.sources[0][lane], type)) continue;
    if (swaps || exchanges) {
      held = operands[1];
    } else {
      held.number = outcome_of(rule_.operation, held.number, operands[1].number);
      held.id = flow.calculator.compute(rule_.operation, operands, held.number, type);
    }
    memory_.store(access, lane, rule_.line, tags_of(held.id, width).data(),
                  part.region.bytes + part.region.offset_of(address, lane));
  }
}

}  // namespace warpschool::provenance
