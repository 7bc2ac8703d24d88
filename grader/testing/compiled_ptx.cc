#include "testing/compiled_ptx.h"

#include <algorithm>

#include "execution/toolchain/diagnostics.h"
#include "execution/toolchain/toolchain.h"
#include "support/errors.h"
#include "support/text.h"
#include "testing/paths.h"

namespace warpschool::testing {

std::string ptx_of(const fs::path& file, bool debug, const target::Target& arch) {
  toolchain::Compiled compiled =
      toolchain::Toolchain(shared_cache_dir())
          .ptx({file, support::read_file(file)},
               {.debug = debug, .include_folders = {file.parent_path()}, .arch = &arch})
          .finish();
  if (compiled.succeeded()) return std::move(compiled.ptx);
  const results::Finding& error = compiled.findings.at(0);
  throw support::ToolError(file.string() + ":" + std::to_string(error.line) + ": " +
                           toolchain::complaint_in(error));
}

std::string comparable_ptx(std::string ptx) {
  ptx.resize(std::min(ptx.find("\t.section\t.debug_info"), ptx.size()));
  constexpr std::string_view kFolder = "/warpschool-XXXXXX";
  const size_t at = ptx.rfind(kFolder.substr(0, kFolder.find('X')));
  if (at != std::string::npos) ptx = support::replace_all(ptx, ptx.substr(at, kFolder.size()), "");
  std::vector<std::string> lines = support::split_lines(ptx);
  for (std::string& line : lines) {
    if (!line.starts_with("\t.loc\t")) continue;
    std::vector<std::string> places = support::split(line, ',');
    for (std::string& place : places) place.resize(std::min(place.rfind(' '), place.size()));
    line = support::join(places, ",");
  }
  return support::join(lines, "\n");
}

}  // namespace warpschool::testing
