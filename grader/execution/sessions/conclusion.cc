#include "execution/sessions/conclusion.h"

#include <fmt/format.h>

#include <algorithm>

#include "execution/sessions/buffer_names.h"
#include "results/arguments.h"
#include "results/say.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

using protocol::Stack;
using results::Finding;

std::string_view from_line(std::string_view text, int line) {
  for (; line > 1 && !text.empty(); --line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return text;
}

// Calls `replace` with the n of each buffer that is still named "buffer#n", for its real name.
void replace_labels(Finding& finding, const std::function<std::string(size_t)>& replace) {
  const auto rename = [&](std::string& name) {
    if (!name.starts_with(runtime::kUnnamedBuffer)) return;
    const auto number = support::parse_integer(name.substr(runtime::kUnnamedBuffer.size()));
    if (number) name = replace(*number);
  };
  rename(finding.buffer);
  for_each_string(finding.message, rename);
  for_each_string(finding.nudge, rename);
  for (results::Phrase& note : finding.notes) for_each_string(note, rename);
}

std::string name_buffer(const std::vector<SourceLine>& lines, const SourceReader& read_source) {
  if (lines.empty()) return "buffer";
  const std::string inner = read_source(lines[0].file);
  const std::string outer = lines.size() > 1 ? read_source(lines[1].file) : "";
  return buffer_name_from({from_line(inner, lines[0].line),
                           from_line(outer, lines.size() > 1 ? lines[1].line : 0)})
      .value_or(fmt::format("buffer_of_line_{}", lines[0].line));
}

Finding locate(const runtime::HostFinding& host, const SourceMap& map,
               const runtime::Context& context) {
  Finding finding = host.finding;
  const std::vector<SourceLine> lines = map.lines_of(host.site);
  if (!lines.empty()) {
    finding.file = lines.front().file;
    finding.line = lines.front().line;
  } else if (!context.settings.sources.empty()) {
    finding.file = context.settings.sources.front().shown_path;
  }
  const std::vector<SourceLine> other = map.lines_of(host.other_site.value_or(Stack{}));
  if (!other.empty() && other.front().file == finding.file) {
    finding.other_line = other.front().line;
    finding.notes.push_back(results::say<"host.other_side(line)">(finding.other_line));
  }
  return finding;
}

// Several stacks may come down to one line.
void add_once(std::vector<Finding>& findings, Finding finding) {
  const auto same = std::ranges::find_if(findings, [&](const Finding& old) {
    return old.kind == finding.kind && old.severity == finding.severity &&
           old.file == finding.file && old.line == finding.line && old.message == finding.message;
  });
  if (same == findings.end()) {
    findings.push_back(std::move(finding));
  } else {
    same->count += finding.count;
  }
}

void look_up_all(const runtime::Journal& journal, const std::vector<Stack>& buffer_sites,
                 SourceMap& map) {
  std::vector<Stack> stacks;
  const auto want_buffer = [&](size_t number) {
    if (number < buffer_sites.size()) stacks.push_back(buffer_sites[number]);
    return std::string();
  };
  const auto want = [&](runtime::HostFinding host) {
    stacks.insert(stacks.end(), {host.site, host.other_site.value_or(Stack{})});
    replace_labels(host.finding, want_buffer);
  };
  std::ranges::for_each(journal.findings, want);
  if (journal.fatal) want(*journal.fatal);
  for (const Finding& finding : journal.device_findings) want({finding});
  map.look_up(stacks);
}

// A copy of memory that nothing wrote is mostly the consequence of a kernel that failed. But it is
// the cause of the exception that a script's own test then raises.
void drop_consequences(std::vector<Finding>& findings) {
  const auto is_cause = [](const Finding& finding) {
    return finding.is_error() && finding.message.id != "python.exception";
  };
  if (std::ranges::none_of(findings, is_cause)) return;
  std::erase_if(findings, [](const Finding& finding) {
    return finding.kind == results::FindingKind::kUninitializedRead && !finding.is_error() &&
           !finding.thread;
  });
}

}  // namespace

results::Execution conclude(runtime::Context& context, SourceMap& map,
                            const SourceReader& read_source, bool succeeded) {
  runtime::Journal journal = std::exchange(context.journal, {});
  const std::vector<Stack>& sites = context.buffers.sites();
  look_up_all(journal, sites, map);

  std::vector<Finding> findings;
  for (size_t before = 0, next = 0; before <= journal.findings.size(); ++before) {
    for (; next < journal.device_findings.size() && journal.findings_before[next] == before; ++next)
      findings.push_back(std::move(journal.device_findings[next]));
    if (before == journal.findings.size()) break;
    runtime::HostFinding& host = journal.findings[before];
    if (succeeded && host.excused) host.finding.severity = results::Severity::kWarning;
    add_once(findings, locate(host, map, context));
  }
  if (journal.fatal && !journal.fatal->finding.message.empty()) {
    findings.push_back(locate(*journal.fatal, map, context));
  }
  drop_consequences(findings);
  for (Finding& finding : findings) {
    replace_labels(finding, [&](size_t number) {
      return name_buffer(map.lines_of(number < sites.size() ? sites[number] : Stack{}),
                         read_source);
    });
  }
  return {std::move(findings), std::move(journal.launches), std::move(journal.calls),
          journal.bytes_to_host};
}

void locate_leak(runtime::Context& context, SourceMap& map, const std::string& source,
                 machine::Address base, results::Leak& leak) {
  Finding named{.buffer = context.device.memory().find(base)->label.name};
  replace_labels(named, [&](size_t number) {
    const Stack& site = context.buffers.sites().at(number);
    map.look_up({site});
    const std::vector<SourceLine> lines = map.lines_of(site);
    if (!lines.empty()) leak.line = lines.front().line;
    return name_buffer(lines, [&](const std::string& /*file*/) { return source; });
  });
  leak.buffer = named.buffer;
}

}  // namespace warpschool::sessions
