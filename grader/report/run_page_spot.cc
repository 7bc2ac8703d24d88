// Finds, among the recorded requests, the one that a finding speaks of.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/highlight.h"
#include "report/html.h"
#include "report/run_page_parts.h"
#include "results/arguments.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::argument;
using results::Finding;
using results::FindingKind;
using results::kWarpSize;
using results::Phrase;
using results::RecordedLaunch;

// What assets/workbench.js calls a selection, as the members of a JSON object.
struct Selection {
  std::string members;
  bool shows_the_fault = false;
};

uint32_t wrong_lanes(const Finding& finding, const results::RecordedRequest& request) {
  if (finding.kind == FindingKind::kUninitializedRead) return request.undefined;
  const bool is_about_addresses = finding.kind == FindingKind::kOutOfBounds ||
                                  finding.kind == FindingKind::kMisaligned ||
                                  finding.kind == FindingKind::kInvalidPointer;
  return is_about_addresses ? request.faulted : 0;
}

// How well a request fits the spot. The earlier members count for more.
struct Fit {
  bool is_the_fault = false;
  bool is_on_line = false;
  bool is_in_block = false;
  bool has_kind = false;
  bool has_buffer = false;
  bool has_thread = false;

  auto operator<=>(const Fit&) const = default;
};

void consider(const Finding& finding, const Spot& spot, const RecordedLaunch& launch, size_t number,
              Fit& best, Selection& selection) {
  const results::Dim3 size = launch.launch.block;
  const results::Dim3 index = spot.thread.value_or(results::Dim3());
  const uint32_t thread = index.x + size.x * (index.y + size.y * index.z);
  if (launch.blocks.empty()) return;
  // Where no thread is named, an element was not written, and that is most often at the end.
  const results::Dim3 wanted =
      spot.block.value_or((spot.line == 0 ? launch.blocks.back() : launch.blocks.front()).index);
  for (size_t block = 0; block < launch.blocks.size(); ++block) {
    for (const results::RecordedRequest& request : launch.blocks[block].requests) {
      const results::LineAccess& access = launch.accesses[request.access];
      const bool has_buffer = access.buffer == finding.buffer;
      const bool is_on_line = spot.line == 0
                                  ? has_buffer && access.kind != "load"
                                  : access.line == spot.line || access.called_from == spot.line;
      if (!is_on_line) continue;
      const Fit fit{
          wrong_lanes(finding, request) != 0,
          true,
          launch.blocks[block].index == wanted,
          access.kind == spot.kind,
          has_buffer,
          request.warp == thread / kWarpSize && (request.active >> thread % kWarpSize & 1) != 0};
      if (fit <= best) continue;
      best = fit;
      selection = {fmt::format(R"("launch":{},"line":{},"access":{},"block":{})", number,
                               spot.line == 0 ? access.line : spot.line, request.access, block),
                   fit.is_the_fault};
      if (fit.is_in_block && spot.thread)
        selection.members += fmt::format(R"(,"thread":{})", thread);
    }
  }
}

Selection selection_of(const RunDetails& run, const Finding& finding, const Spot& spot) {
  const results::Params params = results::case_of(finding);
  Selection selection{fmt::format(R"("line":{})", spot.line)};
  Fit best;
  bool has_launch = false;
  for (size_t number = 0; number < run.launches.size(); ++number) {
    const RecordedLaunch& launch = run.launches[number];
    if (launch.params != params) continue;
    if (!finding.kernel.empty() && finding.kernel != launch.launch.kernel) continue;
    if (!std::exchange(has_launch, true))
      selection.members += fmt::format(R"(,"launch":{})", number);
    consider(finding, spot, launch, number, best, selection);
  }
  return selection;
}

std::string attribute(std::string_view name, std::string_view members) {
  return fmt::format(R"(data-{}="{{{}}}")", name, escape_html(members));
}

// The note holds the whole request, which may be of a block that was not recorded.
Figure budget_figure(const Finding& finding, const Phrase& note) {
  const auto number = [&](const char* name) { return argument<uint64_t>(note, name); };
  const auto& warp = argument<Phrase>(note, "warp");
  std::vector<std::string> offsets;
  for (const int64_t offset : argument<std::vector<int64_t>>(note, "offsets")) {
    const bool is_active = (number("active") >> offsets.size() & 1) != 0;
    offsets.push_back(is_active ? std::to_string(offset) : "null");
  }
  const std::string members = fmt::format(
      R"("warp":{},"cost":{},"offsets":[{}],"access":{{"kind":"{}","space":"{}","width":{},)"
      R"("elementSize":{},"base":{}}})",
      argument<uint64_t>(warp, "warp"), number("cost"), support::join(offsets, ","),
      argument<bool>(note, "is_store") ? "store" : "load",
      argument<bool>(note, "is_shared") ? "shared" : "global", number("width"),
      std::max<uint64_t>(number("element_size"), 1), number("base_offset"));
  return {
      fmt::format(R"(<div class="figure" {} data-buffer="{}" data-block="{}"></div>)",
                  attribute("request", members), escape_html(argument<std::string>(note, "buffer")),
                  escape_html(note_text(finding, argument<Phrase>(warp, "block")))),
      {note}};
}

}  // namespace

std::string spot_attribute(const RunDetails& run, const Finding& finding, const Spot& spot) {
  return attribute("select", selection_of(run, finding, spot).members);
}

std::string quoted_line(const RunDetails& run, const Finding& finding, const Spot& spot) {
  const std::vector<std::string> lines = support::split_lines(run.card.source);
  if (finding.file != run.card.file || spot.line < 1 || spot.line > std::ssize(lines)) return "";
  const std::vector<CodeLine> code =
      highlight(support::trim(lines[spot.line - 1]), results::name_of(run.card.language));
  return fmt::format(R"(<a class="quoted" href="#L{0}" {1}><i>line {0}</i><code>{2}</code></a>)",
                     spot.line, spot_attribute(run, finding, spot),
                     code.empty() ? "" : code_line_html(code.front()));
}

Figure request_figure(const RunDetails& run, const Finding& finding) {
  const auto warp = std::ranges::find(finding.notes, "warp", &Phrase::id);
  if (warp != finding.notes.end()) return budget_figure(finding, *warp);
  Selection selection = selection_of(run, finding, {finding.line, finding.block, finding.thread});
  if (!selection.shows_the_fault && finding.other_line > 0)
    selection = selection_of(run, finding, {finding.other_line, finding.block, finding.thread});
  if (!selection.shows_the_fault) return {};
  Figure figure{
      fmt::format(R"(<div class="figure" {}></div>)", attribute("fault", selection.members))};
  const auto bar = std::ranges::find(finding.notes, "overrun.picture", &Phrase::id);
  if (bar != finding.notes.end()) figure.drawn = {*bar};
  return figure;
}

}  // namespace warpschool::report
