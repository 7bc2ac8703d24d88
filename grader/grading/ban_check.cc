#include "grading/ban_check.h"

#include <algorithm>
#include <map>

#include "course/bans.h"
#include "results/arguments.h"
#include "results/say.h"

namespace warpschool::grading {

using results::Finding;
using results::FindingKind;
using results::say;

std::optional<std::vector<Finding>> banned_headers(const course::Bans& bans,
                                                   const toolchain::Toolchain& toolchain,
                                                   const toolchain::Source& source,
                                                   const toolchain::CodeOptions& options) {
  std::vector<Finding> findings;
  if (bans.headers.empty()) return findings;
  const auto inclusions = toolchain.inclusions(source, options);
  if (!inclusions) return std::nullopt;
  std::map<int, std::string> named_on;  // The header that each line names itself.
  for (const auto& [line, name] : *inclusions) {
    const std::string& named = named_on.try_emplace(line, name).first->second;
    if (!course::bans_header(bans, name) || std::ranges::count(findings, line, &Finding::line) > 0)
      continue;
    findings.push_back(
        {.kind = FindingKind::kBanned,
         .message = say<"ban.header(header, through)">(name, named == name ? "" : named),
         .file = source.name,
         .line = line});
  }
  settle_bans(bans, findings);
  return findings;
}

void settle_bans(const course::Bans& bans, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (finding.message.id != "unsupported.call") continue;
    const std::string call = results::argument<std::string>(finding.message, "symbol");
    if (!course::bans_call(bans, call)) continue;
    finding = {.kind = FindingKind::kBanned,
               .message = say<"ban.call(call)">(call),
               .file = finding.file,
               .line = finding.line};
  }
  if (!results::has_error(findings, FindingKind::kBanned)) return;
  std::erase_if(findings, [](const Finding& each) { return each.kind != FindingKind::kBanned; });
  if (bans.why.empty()) return;
  for (Finding& finding : findings) finding.nudge = results::quote(bans.why);
}

}  // namespace warpschool::grading
