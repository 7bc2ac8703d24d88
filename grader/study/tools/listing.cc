#include "study/tools/listing.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "execution/sandbox/process.h"
#include "simulator/ptx/kernel_name.h"
#include "simulator/ptx/parser.h"
#include "study/tools/instruction_notes.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::tools {
namespace {

using results::AccessCount;
using results::KernelListing;
using results::ListedLine;

// Single spaces, and no comment.
std::string tidy(std::string_view text) {
  std::string tidied;
  for (const char letter : support::trim(text.substr(0, text.find("//")))) {
    const bool is_space = letter == ' ' || letter == '\t';
    if (!is_space || !tidied.ends_with(' ')) tidied += is_space ? ' ' : letter;
  }
  return support::replace_all(tidied, " ;", ";");
}

// The user's file, as the compiler's line information refers to it.
class OwnFile {
 public:
  OwnFile(const toolchain::Source& source, const toolchain::Compiled& compiled)
      : lines_(support::split_lines(source.text)) {
    for (const auto& [path, name] : compiled.own_files) {
      if (name == source.name) paths_.insert(path);
    }
  }

  bool has(std::string_view path, size_t line) const {
    return paths_.contains(std::string(path)) && line >= 1 && line <= lines_.size();
  }
  std::string text(int line) const {
    return line == 0 ? "" : std::string(support::trim(lines_[line - 1]));
  }

 private:
  std::vector<std::string> lines_;
  std::set<std::string> paths_;
};

// Gathers one kernel's instructions under their source lines.
class LineGatherer {
 public:
  LineGatherer(const OwnFile& file, std::vector<ListedLine>& lines) : file_(file), lines_(lines) {}

  // A label waits for its instruction, to stand under the same source line.
  void add_label(const std::string& name) { labels_.push_back({name + ":"}); }

  void add(int line, std::string text, std::string note) {
    if (lines_.empty() || lines_.back().line != line) lines_.push_back({line, file_.text(line)});
    std::vector<results::ListedInstruction>& instructions = lines_.back().instructions;
    instructions.insert(instructions.end(), labels_.begin(), labels_.end());
    labels_.clear();
    if (!explained_.insert(note).second) note.clear();
    instructions.push_back({std::move(text), std::move(note)});
  }

 private:
  const OwnFile& file_;
  std::vector<ListedLine>& lines_;
  std::vector<results::ListedInstruction> labels_;
  std::set<std::string> explained_;
};

// A call runs over several lines, and inline assembly may put several statements on one, so the
// statement is taken out of `lines`.
std::string take_statement(std::vector<std::string>& lines, const ptx::Instruction& instruction) {
  std::string text;
  for (size_t index = instruction.ptx_line - 1; index < lines.size(); ++index) {
    text += tidy(lines[index]) + " ";
    const size_t opcode = text.find(instruction.text);
    const size_t end = text.find(';', opcode);
    if (end == std::string::npos) continue;
    lines[index] = text.substr(end + 1);
    const size_t start = std::min(opcode, instruction.guard ? text.rfind('@', opcode) : opcode);
    return text.substr(start, end + 1 - start);
  }
  return instruction.text;
}

std::vector<AccessCount> count_accesses(const ptx::Function& kernel) {
  std::map<std::tuple<std::string, bool, int64_t>, AccessCount> counts;
  for (const ptx::Instruction& instruction : kernel.instructions) {
    const std::optional<AccessCount> access = access_of(instruction);
    if (!access) continue;
    const auto [count, is_new] =
        counts.try_emplace({access->space, access->is_store, -int64_t{access->bytes}}, *access);
    if (!is_new) ++count->second.instructions;
  }
  std::vector<AccessCount> ordered;
  ordered.reserve(counts.size());
  for (const auto& [key, count] : counts) ordered.push_back(count);
  return ordered;
}

std::vector<ListedLine> list_ptx(const ptx::Module& module, const ptx::Function& kernel,
                                 std::vector<std::string>& text, const OwnFile& file) {
  std::vector<ListedLine> lines;
  LineGatherer gatherer(file, lines);
  for (size_t index = 0; index < kernel.instructions.size(); ++index) {
    for (const ptx::Label& label : kernel.labels) {
      if (label.instruction == index) gatherer.add_label(label.name);
    }
    const ptx::Instruction& instruction = kernel.instructions[index];
    const std::vector<ptx::SourceFrame> frames = ptx::source_frames(module, instruction);
    const auto own = std::ranges::find_if(
        frames, [&](const ptx::SourceFrame& frame) { return file.has(frame.file, frame.line); });
    // A parameter's name repeats the kernel's whole symbol.
    gatherer.add(own == frames.end() ? 0 : static_cast<int>(own->line),
                 support::replace_all(take_statement(text, instruction), kernel.name + "_", ""),
                 ptx_note(instruction));
  }
  return lines;
}

// The line in `//## File "kernel.cu", line 8 inlined at ...`, or 0 if the file is another.
int line_of_marker(std::string_view marker, const OwnFile& file) {
  const std::vector<std::string> parts = support::split(marker, '"');
  constexpr std::string_view kBeforeNumber = ", line ";
  if (parts.size() < 3 || !parts[2].starts_with(kBeforeNumber)) return 0;
  const std::string number = support::split(parts[2].substr(kBeforeNumber.size()), ' ').front();
  const int64_t line = support::parse_integer(number).value_or(0);
  return file.has(parts[1], line) ? static_cast<int>(line) : 0;
}

std::vector<ListedLine> list_sass(const std::vector<std::string>& text, const std::string& symbol,
                                  const OwnFile& file) {
  std::vector<ListedLine> lines;
  LineGatherer gatherer(file, lines);
  bool inside = false;
  bool in_markers = false;  // They come innermost first, and the first in the user's file counts.
  int line = 0;
  for (const std::string& raw : text) {
    const std::string_view row = support::trim(raw);
    if (row.starts_with(".text.") || row.starts_with("Function : ")) {
      inside = row == ".text." + symbol + ":" || row == "Function : " + symbol;
    } else if (inside && row.starts_with("//## File")) {
      if (!std::exchange(in_markers, true) || line == 0) line = line_of_marker(row, file);
    } else if (inside && row.starts_with(".L") && row.ends_with(':')) {
      gatherer.add_label(std::string(row.substr(0, row.size() - 1)));
    } else if (inside && row.starts_with("/*") && row.find(';') != std::string::npos) {
      const size_t start = row.find("*/") + 2;
      const std::string instruction = tidy(row.substr(start, row.find(';') + 1 - start));
      if (instruction != "NOP;") gatherer.add(line, instruction, sass_note(instruction));
      in_markers = false;
    }
  }
  return lines;
}

}  // namespace

std::vector<KernelListing> list_kernels(const toolchain::Source& source,
                                        const toolchain::Compiled& compiled) {
  const ptx::Module module = ptx::parse(compiled.ptx);
  std::vector<std::string> text = support::split_lines(compiled.ptx);
  const OwnFile file(source, compiled);
  std::vector<KernelListing> kernels;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || !function.is_defined) continue;
    const auto found =
        std::ranges::find(compiled.kernels, function.name, &toolchain::KernelResources::symbol);
    const auto resources = found == compiled.kernels.end() ? toolchain::KernelResources() : *found;
    kernels.push_back({.name = ptx::kernel_name(function.name),
                       .symbol = function.name,
                       .registers = resources.registers,
                       .shared_bytes = resources.shared_bytes,
                       .stack_bytes = resources.stack_bytes,
                       .spill_store_bytes = resources.spill_store_bytes,
                       .spill_load_bytes = resources.spill_load_bytes,
                       .accesses = count_accesses(function),
                       .ptx = list_ptx(module, function, text, file)});
  }
  return kernels;
}

std::string disassemble(const toolchain::Toolkit& toolkit, const fs::path& cubin) {
  sandbox::Command command{.environment = sandbox::inherited_environment(),
                           .policy = {.confined = false}};
  if (const auto nvdisasm = toolchain::find_tool(toolkit, "nvdisasm")) {
    command.argv = {*nvdisasm, "--print-code", "--print-line-info-inline", cubin};
  } else if (const auto cuobjdump = toolchain::find_tool(toolkit, "cuobjdump")) {
    command.argv = {*cuobjdump, "--dump-sass", cubin};
  } else {
    throw support::ToolError(
        "showing SASS needs nvdisasm or cuobjdump, and neither is beside nvcc or on the PATH.\n"
        "Both come with the full CUDA toolkit. To get just the first, install the package\n"
        "cuda-nvdisasm from conda-forge, or cuda-nvdisasm-VERSION from NVIDIA's apt repository.");
  }
  sandbox::Ending ending = sandbox::run(command);
  if (!ending.succeeded()) {
    throw support::ToolError(command.argv.front() + " " + sandbox::describe(ending) + ":\n" +
                             ending.err);
  }
  return std::move(ending.out);
}

void add_sass(std::vector<KernelListing>& kernels, const std::string& disassembly,
              const toolchain::Source& source, const toolchain::Compiled& compiled) {
  const std::vector<std::string> text = support::split_lines(disassembly);
  const OwnFile file(source, compiled);
  for (KernelListing& kernel : kernels) kernel.sass = list_sass(text, kernel.symbol, file);
}

}  // namespace warpschool::tools
