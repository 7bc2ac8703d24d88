#include "simulator/machine/linker.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "simulator/machine/flow_order.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/instructions/load_series.h"
#include "simulator/machine/warp.h"

namespace warpschool::machine {
namespace {

struct Family {
  std::string_view opcode;
  Decoded (*decode)(Decoder&);
};

constexpr auto kFamilies = std::to_array<Family>({
    {"activemask", decode_active_mask},
    {"alloca", decode_stack_operation},
    {"applypriority", decode_hint},
    {"atom", decode_atomic},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"bra", decode_branch},
    {"brkpt", decode_trap},
    {"brx", decode_indexed_branch},
    {"call", decode_call},
    {"cp", decode_async_copy},
    {"createpolicy", decode_cache_policy},
    {"cvta", decode_address_conversion},
    {"discard", decode_hint},
    {"elect", decode_election},
    {"exit", decode_exit},
    {"fence", decode_fence},
    {"getctarank", decode_rank_of_address},
    {"griddepcontrol", decode_launch_dependency},
    {"isspacep", decode_space_test},
    {"ld", decode_load},
    {"ldmatrix", decode_matrix_load},
    {"ldu", decode_load},
    {"mapa", decode_address_in_block},
    {"match", decode_match},
    {"mbarrier", decode_memory_barrier},
    {"membar", decode_fence},
    {"nanosleep", decode_sleep},
    {"pmevent", decode_hint},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"red", decode_atomic},
    {"redux", decode_reduction},
    {"ret", decode_return},
    {"setmaxnreg", decode_register_limit},
    {"shfl", decode_shuffle},
    {"st", decode_store},
    {"stackrestore", decode_stack_operation},
    {"stacksave", decode_stack_operation},
    {"stmatrix", decode_matrix_store},
    {"tensormap", decode_tensor_map_update},
    {"trap", decode_trap},
    {"vote", decode_vote},
    {"wgmma", decode_wgmma},
    {"wmma", decode_wmma},
});

class Unsupported final : public Behaviour {
 public:
  explicit Unsupported(std::string what) : what_(std::move(what)) {}

  void execute(Warp& warp, LaneMask lanes) const override {
    warp.stop(Stop::Cause::kUnsupported, lanes, what_);
  }

 private:
  std::string what_;
};

Decoded decode(Decoder& decoder) {
  const ptx::Instruction& instruction = decoder.instruction();
  try {
    const auto* family = std::ranges::find(kFamilies, instruction.opcode, &Family::opcode);
    Decoded decoded =
        family == kFamilies.end() ? decode_arithmetic(decoder) : family->decode(decoder);
    if (!decoder.all_taken()) throw Undecodable{};
    return decoded;
  } catch (const Undecodable& failure) {
    return {std::make_unique<Unsupported>(
        failure.what.empty() ? "the instruction `" + instruction.text + "`" : failure.what)};
  }
}

class Linker {
 public:
  Linker(const LoadedModule& module, const KernelInfo& kernel, const Reach& reach)
      : module_(module), kernel_(kernel), reach_(reach), slots_(program_) {}

  Program link() {
    program_.module = &module_;
    program_.shared = reach_.shared;
    uint32_t length = 0;
    for (auto index = reach_.functions.rbegin(); index != reach_.functions.rend(); ++index) {
      const ptx::Function& function = module_.code().functions[*index];
      if (!function.is_kernel) {
        program_.routine_at[module_.function_address(*index)] = program_.routines.size();
      }
      program_.routines.push_back({&function, length});
      length += function.instructions.size() + 1;
    }
    for (uint32_t routine = 0; routine < program_.routines.size(); ++routine) {
      add_instructions(routine);
      rank_and_place(program_.routines[routine], length);
    }
    measure_stretches();
    join_load_series(program_, shared_loads_);
    return std::move(program_);
  }

 private:
  void add_instructions(uint32_t routine) {
    Decoder decoder(module_, kernel_, reach_, program_, slots_, routine);
    const auto& sources = program_.routines[routine].source->instructions;
    for (uint32_t index = 0; index < sources.size(); ++index) {
      decoder.look_at(index);
      Instruction& instruction = add(decode(decoder), decoder, sources[index]);
      if (const auto& guard = sources[index].guard) {
        instruction.guarded = true;
        instruction.guard = decoder.register_slot(guard->predicate);
        instruction.guard_flip = guard->negated ? kAllLanes : 0;
      }
    }
    static const ptx::Instruction kFinalReturn{.text = "ret", .opcode = "ret"};
    add(decode_return(decoder), decoder, kFinalReturn);
  }

  Instruction& add(Decoded decoded, Decoder& decoder, const ptx::Instruction& source) {
    if (decoded.shared_load) shared_loads_[program_.instructions.size()] = *decoded.shared_load;
    program_.operands.push_back(decoder.take_operands());
    return program_.instructions.emplace_back(Instruction{.behaviour = std::move(decoded.behaviour),
                                                          .steps = decoded.steps,
                                                          .straight = decoded.goes_straight_on,
                                                          .category = decoded.category,
                                                          .flops_per_lane = decoded.flops_per_lane,
                                                          .source = &source});
  }

  // Callees rank below their callers, so that lanes finish a call before they rejoin the others.
  void rank_and_place(const Routine& routine, uint32_t program_length) {
    const std::vector<uint32_t> order = flow_order(*routine.source);
    const uint32_t lowest_rank = program_length - routine.entry - order.size();
    const bool is_users = module_.is_users(*routine.source);
    Site previous = kNoSite;
    for (uint32_t index = 0; index < order.size(); ++index) {
      Instruction& instruction = program_.instructions[routine.entry + index];
      instruction.rank = lowest_rank + order[index];
      const auto line = module_.user_line(*instruction.source);
      instruction.site = line ? site_of(*line) : previous;
      const int outermost = line ? module_.outermost_user_line(*instruction.source) : 0;
      if (line && outermost != line->line) instruction.called_from = outermost;
      if (is_users) previous = instruction.site;
    }
  }

  void measure_stretches() {
    uint32_t length = 0;
    for (Instruction& instruction : std::views::reverse(program_.instructions)) {
      const bool belongs =
          instruction.straight != 0 && !instruction.guarded && instruction.site != kNoSite;
      instruction.straight = length = belongs ? length + 1 : 0;
    }
  }

  Site site_of(const SourceLine& line) {
    if (const auto found = sites_.find(line); found != sites_.end()) return found->second;
    if (program_.sites.size() > kMaxSite) return kNoSite;
    program_.sites.push_back(line);
    return sites_[line] = program_.sites.size() - 1;
  }

  const LoadedModule& module_;
  const KernelInfo& kernel_;
  const Reach& reach_;
  Program program_;
  SlotAllocator slots_;
  std::map<SourceLine, Site> sites_;
  std::map<uint32_t, SharedLoad> shared_loads_;
};

}  // namespace

Program link(const LoadedModule& module, const KernelInfo& kernel, const Reach& reach) {
  return Linker(module, kernel, reach).link();
}

}  // namespace warpschool::machine
