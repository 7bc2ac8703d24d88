#include "report/listing_printer.h"

#include <fmt/format.h>

#include <utility>

#include "report/text_table.h"
#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::report {
namespace {

using results::KernelListing;

constexpr size_t kNoteColumn = 42;

std::string instruction_text(const results::ListedInstruction& instruction, const Style& style) {
  const std::string text = support::printable(instruction.text);
  if (instruction.is_label()) return " " + text;
  if (instruction.note.empty()) return "    " + text;
  return fmt::format("    {:<{}} {}", text, kNoteColumn,
                     style.paint(Tone::kAccent, "// " + instruction.note));
}

std::string lines_text(const std::vector<results::ListedLine>& lines, const Style& style) {
  std::string text;
  for (const results::ListedLine& line : lines) {
    text += line.line == 0
                ? "     | (no line of this file)\n"
                : fmt::format("{:>4} | {}\n", line.line,
                              style.paint(Tone::kStrong, support::printable(line.source)));
    for (const results::ListedInstruction& instruction : line.instructions) {
      text += fmt::format("     | {}\n", instruction_text(instruction, style));
    }
  }
  return text;
}

// "2 x 16 B, 2 x 4 B"
std::string widths_of(const KernelListing& kernel, const std::string& space, bool stores) {
  std::vector<std::string> parts;
  for (const results::AccessCount& access : kernel.accesses) {
    if (access.space != space || access.is_store != stores) continue;
    parts.push_back(fmt::format("{} x {} B", access.instructions, access.bytes));
  }
  return parts.empty() ? "none" : support::join(parts, ", ");
}

void add_summary(const KernelListing& kernel, TextTable& table) {
  table.add({kernel.name, std::to_string(kernel.registers),
             fmt::format("{} B", kernel.spill_store_bytes), fmt::format("{} B", kernel.stack_bytes),
             fmt::format("{} B", kernel.shared_bytes), widths_of(kernel, "global", false),
             widths_of(kernel, "global", true)});
  std::string last_space = "global";
  for (const results::AccessCount& access : kernel.accesses) {
    if (access.space == "global" || std::exchange(last_space, access.space) == access.space)
      continue;
    table.add({fmt::format("  {} memory", access.space), "", "", "", "",
               widths_of(kernel, access.space, false), widths_of(kernel, access.space, true)});
  }
}

}  // namespace

std::string listing_summary(const results::Listing& listing) {
  TextTable table({"kernel", ">registers", ">spills", ">stack", ">shared", "loads", "stores"});
  std::string settings;
  for (const KernelListing& kernel : listing.kernels) {
    add_summary(kernel, table);
    if (!kernel.settings.empty())
      settings += wrap(support::printable(kernel.settings), fmt::format("  {}: ", kernel.name));
  }
  return fmt::format(
      "{} ({} {}, sm_{})\n\n"
      "{}\n"
      "  Loads and stores are instructions in the PTX, with the bytes that each moves for one\n"
      "  thread. Instructions that never run are counted too.\n",
      support::printable(listing.file), listing.compiler, listing.toolkit, listing.capability,
      table.text() + (settings.empty() ? "" : "\n" + settings));
}

std::string listing_text(const results::Listing& listing, const Style& style) {
  std::string text;
  for (const KernelListing& kernel : listing.kernels) {
    const std::string name =
        kernel.name +
        (kernel.settings.empty() ? "" : " with " + support::printable(kernel.settings));
    for (const results::ListedStage& stage : kernel.stages)
      text += fmt::format("== {}: {}\n{}\n", name, stage.name, lines_text(stage.lines, style));
    if (!kernel.ptx.empty())
      text += fmt::format("== {}: PTX\n{}\n", name, lines_text(kernel.ptx, style));
    if (kernel.sass.empty()) continue;
    text += fmt::format("== {}: SASS for sm_{}\n{}\n", kernel.name, listing.capability,
                        lines_text(kernel.sass, style));
  }
  return text + listing_summary(listing);
}

}  // namespace warpschool::report
