#include "study/tools/instruction_notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.h"

namespace warpschool::tools {
namespace {

// `pattern` is an opcode and some of its modifiers. The first that fits wins.
struct Note {
  std::string_view pattern;
  std::string_view text;
};

constexpr std::array kSpecialRegisters{
    Note{"%tid", "threadIdx{}: this thread's index in its block"},
    Note{"%ntid", "blockDim{}: the threads in a block"},
    Note{"%ctaid", "blockIdx{}: which block (CTA) this is"},
    Note{"%nctaid", "gridDim{}: the blocks in the grid"},
    Note{"%laneid", "this thread's lane: its place in its warp"},
};

constexpr std::array kPtxNotes{
    Note{"ld.param", "reads an argument"},
    Note{"cvta.to.global", "says that a pointer is to global memory"},
    Note{"mul.wide", "32-bit index times size: a 64-bit byte offset"},
    Note{"mad.wide", "base + index * size, in 64 bits"},
    Note{"mad.lo", "integer a * b + c, as in an index"},
    Note{"shl", "shifts left: multiplies by a power of two"},
    Note{"setp", "compares, and sets a predicate (true or false)"},
    Note{"selp", "picks one of two values, without a branch"},
    Note{"add.f16x2", "adds two halves at once"},
    Note{"mul.f16x2", "multiplies two halves at once"},
    Note{"fma.f16x2", "a * b + c on two halves at once"},
    Note{"fma.f64", "a * b + c in double: slow on most GPUs"},
    Note{"add.f64", "adds in double: slow on most GPUs"},
    Note{"mul.f64", "multiplies in double: slow on most GPUs"},
    Note{"cvt.f64.f32", "converts to double: does a literal lack its f?"},
    Note{"fma", "a * b + c, rounded once"},
    Note{"add.f32", "adds two floats"},
    Note{"mul.f32", "multiplies two floats"},
    Note{"div.approx", "fast, approximate division"},
    Note{"div.rn", "correctly rounded division: many machine instructions"},
    Note{"div", "division: many machine instructions"},
    Note{"rem", "remainder: many machine instructions"},
    Note{"sqrt.rn", "correctly rounded square root: many machine instructions"},
    Note{"ex2", "2 to the power x, on the special-function unit"},
    Note{"lg2", "fast log2, on the special-function unit"},
    Note{"sin", "fast sine, on the special-function unit"},
    Note{"cos", "fast cosine, on the special-function unit"},
    Note{"rsqrt", "fast 1 / sqrt(x), on the special-function unit"},
    Note{"rcp", "1 / x"},
    Note{"cvt", "converts between types"},
    Note{"bar.warp", "__syncwarp: waits for the named lanes"},
    Note{"barrier.cluster.arrive", "tells the cluster that this thread has arrived here"},
    Note{"barrier.cluster.wait", "waits until the whole cluster has arrived"},
    Note{"bar", "__syncthreads: waits for the whole block"},
    Note{"barrier", "__syncthreads: waits for the whole block"},
    Note{"shfl", "reads a register of another lane in the warp"},
    Note{"vote", "combines one bit from each lane of the warp"},
    Note{"redux", "reduces a value across the warp"},
    Note{"atom", "atomic update, which returns the old value"},
    Note{"red", "atomic update that does not return the old value"},
    Note{"membar", "orders this thread's memory accesses"},
    Note{"fence.proxy.async", "orders this thread's stores before TMA or wgmma"},
    Note{"fence", "orders this thread's memory accesses"},
    Note{"cp.async.commit_group", "commits a group of asynchronous copies"},
    Note{"cp.async.wait_group", "waits until at most this many groups are pending"},
    Note{"cp.async.wait_all", "waits for all of this thread's copies"},
    Note{"cp.async.bulk.bulk_group", "TMA starts a copy from shared to global memory"},
    Note{"cp.async.bulk", "TMA starts a copy to shared memory"},
    Note{"cp.async", "starts a copy from global to shared memory"},
    Note{"ldmatrix", "the warp loads matrix tiles from shared memory"},
    Note{"mma", "tensor cores: the warp multiplies two tiles"},
    Note{"wmma.mma", "tensor cores: the warp multiplies two tiles"},
    Note{"wmma.load", "the warp loads a matrix tile"},
    Note{"wmma.store", "the warp stores a matrix tile"},
    Note{"mapa", "the same address in another block of the cluster"},
    Note{"mbarrier.init", "sets how many arrivals end a phase"},
    Note{"mbarrier.arrive.expect_tx", "arrives, and says how many bytes to expect"},
    Note{"mbarrier.arrive", "counts one arrival, and does not wait"},
    Note{"mbarrier.try_wait", "tests whether a phase has ended"},
    Note{"wgmma.fence", "lets wgmma use registers that the warp has written"},
    Note{"wgmma.mma_async", "tensor cores: four warps start a product"},
    Note{"wgmma.commit_group", "commits a group of products"},
    Note{"wgmma.wait_group", "waits until at most this many groups are pending"},
    Note{"call", "calls a function that was not inlined"},
};

constexpr std::array kSassNotes{
    Note{"LDG.128", "loads 16 bytes per thread from global memory"},
    Note{"LDG.64", "loads 8 bytes per thread from global memory"},
    Note{"LDG", "loads up to 4 bytes per thread from global memory"},
    Note{"STG.128", "stores 16 bytes per thread to global memory"},
    Note{"STG.64", "stores 8 bytes per thread to global memory"},
    Note{"STG", "stores up to 4 bytes per thread to global memory"},
    Note{"LDS", "loads from shared memory"},
    Note{"STS", "stores to shared memory"},
    Note{"LDL", "loads from local memory: the stack, or a spill"},
    Note{"STL", "stores to local memory: the stack, or a spill"},
    Note{"LDGSTS", "cp.async: copies from global to shared memory"},
    Note{"LDSM", "ldmatrix: loads tiles from shared memory"},
    Note{"S2R", "reads a special register, such as threadIdx"},
    Note{"IMAD.WIDE", "base + index * size: a 64-bit address"},
    Note{"ISETP", "compares integers, and sets a predicate"},
    Note{"FADD", "adds two floats"},
    Note{"FFMA", "a * b + c, rounded once"},
    Note{"HADD2", "adds two halves at once"},
    Note{"MUFU", "the special-function unit"},
    Note{"BAR", "__syncthreads: waits for the whole block"},
    Note{"SHFL", "reads a register of another lane in the warp"},
    Note{"ATOMG", "atomic update, which returns the old value"},
    Note{"RED", "atomic update that does not return the old value"},
    Note{"HMMA", "tensor cores: the warp multiplies two tiles"},
    Note{"HGMMA", "wgmma: four warps start a product"},
    Note{"UTMALDG", "TMA starts a copy to shared memory"},
    Note{"UTMASTG", "TMA starts a copy from shared to global memory"},
    Note{"SYNCS", "an operation on an mbarrier"},
    Note{"EXIT", "ends the thread; with @P, only if P is true"},
};

template <size_t kSize>
std::string look_up(const std::array<Note, kSize>& notes, std::string_view opcode) {
  const std::vector<std::string> parts = support::split(opcode, '.');
  const auto is_present = [&](const std::string& part) { return std::ranges::count(parts, part); };
  for (const Note& note : notes) {
    if (note.pattern.substr(0, note.pattern.find('.')) != parts.front()) continue;
    if (std::ranges::all_of(support::split(note.pattern, '.'), is_present)) {
      return std::string(note.text);
    }
  }
  return {};
}

std::string space_name(std::optional<ptx::Space> space) {
  if (!space) return "generic";
  if (space == ptx::Space::kGlobal) return "global";
  if (space == ptx::Space::kShared) return "shared";
  return space == ptx::Space::kLocal ? "local" : "constant";
}

uint32_t vector_length(const ptx::Instruction& instruction) {
  if (instruction.has("v8")) return 8;
  if (instruction.has("v4")) return 4;
  return instruction.has("v2") ? 2 : 1;
}

std::string access_note(const ptx::Instruction& instruction, const results::AccessCount& access) {
  const uint32_t length = vector_length(instruction);
  return fmt::format("{} {}{}, {}{}", access.is_store ? "stores" : "loads",
                     support::counted(access.bytes, "byte"),
                     length > 1 ? fmt::format(" ({} wide)", length) : "",
                     access.space == "local" ? "on the stack" : access.space,
                     instruction.has("nc") ? ", read-only path" : "");
}

std::string special_register_note(const ptx::Instruction& instruction) {
  for (const ptx::Operand& operand : instruction.operands) {
    if (operand.kind != ptx::Operand::Kind::kSpecial) continue;
    const size_t dot = std::min(operand.name.find('.'), operand.name.size());
    for (const Note& note : kSpecialRegisters) {
      if (note.pattern != operand.name.substr(0, dot)) continue;
      return fmt::format(fmt::runtime(note.text), operand.name.substr(dot));
    }
  }
  return {};
}

}  // namespace

std::optional<results::AccessCount> access_of(const ptx::Instruction& instruction) {
  const bool is_store = instruction.opcode == "st";
  if (!is_store && instruction.opcode != "ld" && instruction.opcode != "ldu") return std::nullopt;
  const std::vector<ptx::Type> types = instruction.types();
  if (instruction.space() == ptx::Space::kParam || types.empty()) return std::nullopt;
  return results::AccessCount{.space = space_name(instruction.space()),
                              .is_store = is_store,
                              .bytes = ptx::size_of(types.back()) * vector_length(instruction),
                              .instructions = 1};
}

std::string ptx_note(const ptx::Instruction& instruction) {
  if (const auto access = access_of(instruction)) return access_note(instruction, *access);
  if (std::string note = special_register_note(instruction); !note.empty()) return note;
  if (instruction.opcode == "bra" && instruction.guard) {
    return fmt::format("only threads whose predicate is {} jump", !instruction.guard->negated);
  }
  return look_up(kPtxNotes, instruction.text);
}

std::string sass_note(std::string_view instruction) {
  if (instruction.starts_with('@')) instruction.remove_prefix(instruction.find(' ') + 1);
  return look_up(kSassNotes, instruction.substr(0, instruction.find_first_of(" ;")));
}

}  // namespace warpschool::tools
