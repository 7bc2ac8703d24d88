#include "testing/probes/probe.h"

#include <fmt/format.h>

namespace warpschool::probes {

std::string module_text(std::span<const Probe> probes) {
  std::string text = ".version 8.1\n.target sm_80\n.address_size 64\n";
  for (std::size_t i = 0; i < probes.size(); ++i) {
    text += fmt::format(R"(
.visible .entry {}(.param .u64 buffer) {{
.reg .b64 %data;
.reg .b32 %id, %block, %width;
ld.param.u64 %data, [buffer];
cvta.to.global.u64 %data, %data;
mov.u32 %id, %tid.x;
mov.u32 %block, %ctaid.x;
mov.u32 %width, %ntid.x;
mad.lo.u32 %id, %block, %width, %id;
{}ret;
}}
)",
                        kernel_name(i), probes[i].body);
  }
  return text;
}

std::string kernel_name(std::size_t position) { return fmt::format("probe{}", position); }

}  // namespace warpschool::probes
