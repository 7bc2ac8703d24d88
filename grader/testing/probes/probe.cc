#include "testing/probes/probe.h"

#include <fmt/format.h>

namespace warpschool::probes {

std::string module_text(std::span<const Probe> probes, const target::Target& gpu) {
  std::string text = fmt::format(".version 8.5\n.target {}\n.address_size 64\n", gpu.name);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const unsigned cluster = probes[i].cluster;
    text += fmt::format(R"(
.visible .entry {}(.param .u64 buffer, .param .align 64 .b8 map[128]) {} {{
.reg .b64 %data, %map;
.reg .b32 %id, %block, %width;
ld.param.u64 %data, [buffer];
cvta.to.global.u64 %data, %data;
cvta.param.u64 %map, map;
mov.u32 %id, %tid.x;
mov.u32 %block, %ctaid.x;
mov.u32 %width, %ntid.x;
mad.lo.u32 %id, %block, %width, %id;
{}ret;
}}
)",
                        kernel_name(i),
                        cluster == 0 ? "" : fmt::format(".reqnctapercluster {}, 1, 1", cluster),
                        probes[i].body);
  }
  return text;
}

std::string kernel_name(std::size_t position) { return fmt::format("probe{}", position); }

}  // namespace warpschool::probes
