#include <fmt/format.h>

#include <map>

#include "report/highlight.h"
#include "report/html.h"
#include "report/run_page.h"
#include "report/wording.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::Counter;
using results::Finding;
using results::Scorecard;
using enum results::Counter;

constexpr size_t kMostInstructions = 3000;

std::string finding_html(const Finding& finding, bool under_its_line) {
  const auto [message, notes, nudge] = worded(finding);
  std::string html = element(
      "p", "",
      element("span", finding.is_error() ? "chip bad" : "chip warn", name_of(finding.kind)) + " " +
          element("b", "", prose_html(message)));
  if (!under_its_line && !finding.file.empty()) {
    html += element(
        "p", "faint",
        escape_html(finding.file) + (finding.line > 0 ? fmt::format(":{}", finding.line) : ""));
  }
  if (finding.other_line > 0 && finding.other_line != finding.line) {
    html += fmt::format(R"(<p>The other side is at <a href="#L{0}">line {0}</a>.</p>)",
                        finding.other_line);
  }
  if (!notes.empty()) {
    html += element("pre", "", escape_html(support::join(notes, "\n")));
  }
  if (!nudge.empty()) html += element("p", "", prose_html(nudge));
  return element("div", finding.is_error() ? "finding bad" : "finding warn", html);
}

std::string traffic_html(const results::Counters& counters) {
  std::string html;
  const auto add = [&](const char* what, Counter requests, Counter cost, const char* unit) {
    if (counters[requests] == 0) return;
    const double each =
        static_cast<double>(counters[cost]) / static_cast<double>(counters[requests]);
    html += element(
        "span", "chip",
        fmt::format("{}, {:.3g} {} each", support::counted(counters[requests], what), each, unit));
  };
  add("load request", kGlobalLoadRequests, kGlobalLoadSectors, "sectors");
  add("store request", kGlobalStoreRequests, kGlobalStoreSectors, "sectors");
  add("shared load", kSharedLoadRequests, kSharedLoadConflicts, "conflicts");
  add("shared store", kSharedStoreRequests, kSharedStoreConflicts, "conflicts");
  if (const uint64_t atomics = counters[kGlobalAtomics] + counters[kSharedAtomics]; atomics > 0) {
    html += element("span", "chip", support::counted(atomics, "atomic"));
  }
  return html.empty() ? "" : element("span", "chips", html);
}

std::map<int, results::Counters> counters_by_line(const Scorecard& card) {
  std::map<int, results::Counters> counters;
  for (const results::Launch& launch : card.code.launches) {
    for (const results::LineProfile& line : launch.lines) {
      if (line.file == card.file) counters[line.line] += line.counters;
    }
  }
  return counters;
}

std::string mark_of(const Scorecard& card, int line) {
  std::string mark;
  for (const Finding& finding : card.code.findings) {
    if (finding.file != card.file || (finding.line != line && finding.other_line != line)) continue;
    if (finding.is_error()) return " bad";
    mark = " warn";
  }
  return mark;
}

std::string code_html(std::string_view line, std::string_view language) {
  return element("code", "", code_line_html(highlight(line, language).front()));
}

std::string listed_line_html(const results::ListedLine& line, std::string_view language) {
  std::string instructions;
  for (const results::ListedInstruction& instruction : line.instructions) {
    instructions += element("div", "",
                            code_html(instruction.text, "ptx") +
                                element("span", "faint", prose_html(instruction.note)));
  }
  const std::string source = line.line == 0 ? ""
                                            : fmt::format(R"(<a href="#L{0}">{0}</a>)", line.line) +
                                                  code_html(support::trim(line.source), language);
  return element("div", "pair",
                 element("div", "from", source) + element("div", "to", instructions)) +
         "\n";
}

std::string kernel_heading_html(const results::KernelListing& kernel) {
  std::string html = element("code", "", escape_html(kernel.name)) +
                     element("span", "chip", support::counted(kernel.registers, "register"));
  if (!kernel.settings.empty()) html += element("span", "chip", escape_html(kernel.settings));
  if (kernel.shared_bytes > 0) {
    html += element("span", "chip", fmt::format("{} bytes shared", kernel.shared_bytes));
  }
  if (kernel.spill_store_bytes > 0) {
    html += element("span", "chip warn", fmt::format("{} bytes spilled", kernel.spill_store_bytes));
  }
  for (const results::AccessCount& access : kernel.accesses) {
    html += element("span", "chip",
                    fmt::format("{} × {}-byte {} {}", access.instructions, access.bytes,
                                access.space, access.is_store ? "store" : "load"));
  }
  return element("summary", "", html);
}

std::string kernel_body_html(const results::KernelListing& kernel) {
  std::string html;
  size_t shown = 0;
  for (const results::ListedLine& line : kernel.ptx) {
    if (shown > kMostInstructions) {
      return html + element("p", "faint", prose_html("The `ptx` command lists the rest."));
    }
    html += listed_line_html(line, kernel.settings.empty() ? "cuda" : "triton");
    shown += line.instructions.size();
  }
  return html;
}

}  // namespace

std::string annotated_source_html(const Scorecard& card) {
  const std::vector<CodeLine> lines = highlight(card.source, results::name_of(card.language));
  std::string elsewhere;
  std::map<int, std::string> findings;
  for (const Finding& finding : card.code.findings) {
    const bool here =
        finding.file == card.file && finding.line > 0 && finding.line <= std::ssize(lines);
    (here ? findings[finding.line] : elsewhere) += finding_html(finding, here);
  }
  std::map<int, results::Counters> counters = counters_by_line(card);
  const std::string shown_case = escape_html(results::to_string(card.code.shown_case));
  std::string html =
      element("div", "file",
              element("code", "", escape_html(card.file)) +
                  (counters.empty() ? "" : element("span", "faint", "counts for " + shown_case)));
  int number = 0;
  for (const CodeLine& line : lines) {
    ++number;
    html += fmt::format(R"(<div class="line{0}" id="L{1}"><i>{1}</i><code>{2}</code>{3}</div>{4})",
                        mark_of(card, number), number, code_line_html(line),
                        traffic_html(counters[number]), findings[number]) +
            "\n";
  }
  html = elsewhere + element("div", "card source", html);
  if (card.code.output.empty()) return html;
  return html + element("h3", "", "It printed, with " + shown_case) +
         element("pre", "output", escape_html(card.code.output));
}

std::string listing_html(const std::vector<results::KernelListing>& kernels) {
  std::string html;
  for (const results::KernelListing& kernel : kernels) {
    html += fmt::format("<details class=\"card listing\"{}>{}{}</details>\n",
                        html.empty() ? " open" : "", kernel_heading_html(kernel),
                        kernel_body_html(kernel));
  }
  return html;
}

}  // namespace warpschool::report
