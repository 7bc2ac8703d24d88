#include "execution/guest/sim/stack.h"

#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <span>

namespace warpschool::guest {
namespace {

constexpr int kMaxFramesWalked = 512;

struct Module {
  uintptr_t bias = 0;
  uintptr_t end = 0;
  uintptr_t start = UINTPTR_MAX;

  bool contains(uintptr_t address) const { return address >= start && address < end; }
};

Module user_module;

int adopt_if_it_holds(dl_phdr_info* info, size_t /*size*/, void* address) {
  Module module{.bias = info->dlpi_addr};
  for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    module.start = std::min<uintptr_t>(module.start, module.bias + segment.p_vaddr);
    module.end = std::max<uintptr_t>(module.end, module.bias + segment.p_vaddr + segment.p_memsz);
  }
  if (!module.contains(reinterpret_cast<uintptr_t>(address))) return 0;
  user_module = module;
  return 1;
}

struct Walk {
  protocol::Stack stack{};
  size_t depth = 0;
  int frames = 0;
};

_Unwind_Reason_Code visit(_Unwind_Context* frame, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  int interrupted = 0;
  uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
  // A return address may already belong to the next line.
  if (interrupted == 0) --address;
  if (user_module.contains(address)) walk.stack[walk.depth++] = address - user_module.bias;
  const bool enough = walk.depth == walk.stack.size() || ++walk.frames == kMaxFramesWalked;
  return enough ? _URC_END_OF_STACK : _URC_NO_REASON;
}

struct Search {
  uintptr_t address = 0;
  uintptr_t callee = 0;  // Where the function of the previous frame is.
  protocol::Whereabouts found;
};

// The unwinder gives each frame's lower end, which is the canonical address of the frame before.
_Unwind_Reason_Code look_for_owner(_Unwind_Context* frame, void* state) {
  Search& search = *static_cast<Search*>(state);
  const uintptr_t end_of_callee = _Unwind_GetCFA(frame);
  if (search.address >= end_of_callee) {
    search.callee = _Unwind_GetIP(frame) - 1;
    return _URC_NO_REASON;
  }
  if (user_module.contains(search.callee)) {
    search.found = {protocol::Whereabouts::kStack,
                    static_cast<uint32_t>(search.callee - user_module.bias),
                    static_cast<int64_t>(search.address - end_of_callee)};
  }
  return _URC_END_OF_STACK;
}

}  // namespace

protocol::Whereabouts whereabouts_of(uintptr_t address) {
  if (user_module.contains(address))
    return {protocol::Whereabouts::kStatic, 0, static_cast<int64_t>(address - user_module.bias)};
  Search search{address};
  _Unwind_Backtrace(look_for_owner, &search);
  return search.found;
}

void set_user_module(const void* address) {
  dl_iterate_phdr(adopt_if_it_holds, const_cast<void*>(address));
}

protocol::Stack capture_stack() {
  Walk walk;
  _Unwind_Backtrace(visit, &walk);
  return walk.stack;
}

}  // namespace warpschool::guest
