#include "execution/sessions/python_listener.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "execution/sessions/missing_other.h"
#include "execution/sessions/python_mistakes.h"
#include "results/say.h"
#include "simulator/ptx/kernel_name.h"
#include "simulator/runtime/server.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

using protocol::FromChild;
using protocol::MalformedMessage;
using protocol::Reader;
using protocol::ToChild;
using results::Finding;
using results::FindingKind;
using results::say;

// guest/python/warpschool/link.py has its own copy of these.
static_assert(sizeof(protocol::CallHeader) == 64 * 4 + 12 * 8 + 8 &&
              protocol::kChunkBytes == 98304);
static_assert(FromChild::kNote == FromChild{6} && FromChild::kFailed == FromChild{7});
static_assert(ToChild::kInvoke == ToChild{10} && ToChild::kStart == ToChild{11});

constexpr size_t kLongestText = 600;
constexpr size_t kMostFiles = 64;
constexpr size_t kMostCallers = 3;
// What torch_memory.py fills the result of torch.empty with.
constexpr std::array kUndefinedPattern{std::byte{0xFD}, std::byte{0x7F}};

uint64_t number_in(Reader& note) {
  const std::optional<int64_t> number = support::parse_integer(note.get_text());
  if (!number) throw MalformedMessage("a note lacks a number");
  return *number;
}

// On one line, and not too long for a message.
std::string text_in(Reader& note) {
  std::string text;
  for (const char letter : note.get_text()) {
    const bool is_space = std::isspace(static_cast<unsigned char>(letter)) != 0;
    if (text.size() >= kLongestText && (letter & 0xC0) != 0x80) return text + "...";
    if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : letter;
  }
  return std::string(support::trim(text));
}

protocol::Stack stack_in(Reader& note) {
  protocol::Stack stack{};
  for (uint32_t& place : stack) place = note.at_end() ? 0 : number_in(note);
  return stack;
}

runtime::HostFinding unwritten_in(Reader& note) {
  const std::string name = text_in(note);
  const uint64_t count = number_in(note);
  const std::string first = text_in(note);
  return {{.kind = FindingKind::kUninitializedRead,
           .severity = results::Severity::kWarning,
           .message = say<"torch.unwritten(buffer, count, first)">(name, count, first),
           .buffer = name},
          stack_in(note)};
}

// Null unless the guest has allocated it. A lesson's buffers are not the guest's to describe.
machine::Allocation* own_buffer(runtime::Context& context, machine::Address base) {
  return context.buffers.all().contains(base) ? context.device.memory().nearest(base) : nullptr;
}

// Several specialisations of a kernel, each with a mistake, tell of it once.
void fold_by_line(std::vector<Finding>& findings) {
  std::vector<Finding> folded;
  for (Finding& finding : findings) {
    const auto same = std::ranges::find_if(folded, [&](const Finding& old) {
      return old.thread && finding.thread && old.kind == finding.kind &&
             old.severity == finding.severity && old.file == finding.file &&
             std::minmax(old.line, old.other_line) == std::minmax(finding.line, finding.other_line);
    });
    if (same == folded.end()) {
      folded.push_back(std::move(finding));
    } else {
      same->count += finding.count;
    }
  }
  findings = std::move(folded);
}

}  // namespace

PythonListener::PythonListener(SimChild& child, Options options)
    : child_(child), options_(std::move(options)) {
  child_.context().modules.set_target(*options_.arch);
  const bool wants_stages = options_.on_kernel || options_.exercise;
  child_.channel().send(ToChild::kStart, protocol::Writer()
                                             .put<uint64_t>(options_.host_cpu_time.count())
                                             .put<uint64_t>(options_.waiting_time.count())
                                             .put<uint8_t>(wants_stages ? 1 : 0)
                                             .put_text(options_.exercise.value_or("")));
}

std::optional<protocol::Message> PythonListener::serve() {
  std::optional<runtime::HostFinding>& fatal = child_.context().journal.fatal;
  try {
    while (std::optional<protocol::Message> message = child_.serve()) {
      if (!message->is(FromChild::kNote)) return message;
      take(Reader(message->payload));
    }
  } catch (const MalformedMessage& error) {
    fatal = runtime::broken_protocol(error);
  } catch (const runtime::Halt& halt) {
    fatal = runtime::HostFinding{{.kind = halt.kind, .message = halt.message}};
  }
  return std::nullopt;
}

void PythonListener::take(Reader note) {
  const std::string_view kind = note.get_text();
  if (kind == "kernel") return take_kernel(note);
  if (kind == "name") return take_name(note);
  if (kind == "undefined") return take_undefined(note);
  if (kind == "unwritten") return child_.context().journal.add(unwritten_in(note));
  if (kind == "mistake") return take_mistake(note);
  if (kind == "trial") return take_trial(text_in(note));
  if (kind == "line") {
    const auto place = static_cast<uint32_t>(number_in(note));
    map_.add(place, {shown(note.get_text()), static_cast<int>(number_in(note))});
  } else if (kind == "compiling" || kind == "compiled") {
    compiling_ = kind == "compiling" ? std::optional(stack_in(note)) : std::nullopt;
  } else if (kind == "untimed") {
    left_untimed_ |= trial_.empty();
  } else if (kind == "sweep") {
    cut_sweep_ = true;
  } else {
    throw MalformedMessage("a note is of no known kind");
  }
}

std::string PythonListener::shown(std::string_view file) const {
  return options_.exercise ? options_.file : std::string(file);
}

void PythonListener::take_kernel(Reader& note) {
  const machine::Address handle = number_in(note);
  TritonKernel kernel{.name = text_in(note),
                      .settings = text_in(note),
                      .num_warps = static_cast<uint32_t>(number_in(note)),
                      .num_stages = static_cast<uint32_t>(number_in(note)),
                      .shared_bytes = static_cast<uint32_t>(number_in(note)),
                      .ttir = std::string(note.get_text()),
                      .ttgir = std::string(note.get_text()),
                      .llir = std::string(note.get_text()),
                      .ptx = std::string(note.get_text())};
  kernel.symbol = fmt::format("{}${}", kernel.name, handle);
  const bool has_own_shared_memory = number_in(note) != 0;  // As a kernel in Gluon does.
  std::vector<std::string> paths;
  std::vector<checks::SourceFile> sources;
  while (!note.at_end() && paths.size() < kMostFiles) {
    const fs::path path = paths.emplace_back(note.get_text());
    sources.push_back({path.filename(), shown(note.get_text())});
  }
  // The user's own script must print what it would on a GPU.
  std::string ptx =
      options_.exercise ? with_missing_other_exposed(kernel.ptx, kernel.ttgir) : kernel.ptx;
  ptx = support::replace_all(with_user_lines(ptx, paths), ".entry " + kernel.name + "(",
                             ".entry " + kernel.symbol + "(");
  if (!has_own_shared_memory)
    ptx = support::replace_all(ptx, "global_smem", warpschool::ptx::kTritonsShared);
  runtime::Modules& modules = child_.context().modules;
  modules.add_ptx(handle, ptx, std::move(sources));
  modules.add_kernel(handle, handle, kernel.symbol);
  if (options_.on_kernel) options_.on_kernel(kernel);
}

void PythonListener::take_name(Reader& note) {
  if (machine::Allocation* buffer = own_buffer(child_.context(), number_in(note))) {
    buffer->label = {text_in(note), text_in(note) + " value",
                     static_cast<uint32_t>(number_in(note))};
  }
}

void PythonListener::take_undefined(Reader& note) {
  machine::Allocation* buffer = own_buffer(child_.context(), number_in(note));
  const uint64_t element_size = number_in(note);
  if (buffer == nullptr || element_size == 0 || options_.exercise) return;
  for (uint64_t start = 0; element_size <= buffer->size - start; start += element_size) {
    uint64_t at = start;
    while (at < start + element_size && buffer->bytes[at] == kUndefinedPattern[at % 2]) ++at;
    if (at == start + element_size)
      std::fill_n(&buffer->states[start], element_size, machine::ByteState::kUndefined);
  }
}

void PythonListener::take_mistake(Reader& note) {
  const PythonMistake mistake{text_in(note), text_in(note), text_in(note)};
  runtime::HostFinding host{finding_for(mistake, options_.exercise.has_value())};
  host.finding.column = static_cast<int>(number_in(note));
  host.site = stack_in(note);
  const std::vector<SourceLine> lines = map_.lines_of(host.site);
  for (size_t i = 1; i < std::min(lines.size(), kMostCallers + 1); ++i) {
    host.finding.notes.push_back(say<"python.called_from(line, file)">(
        lines[i].line, lines[i].file == lines[0].file ? "" : lines[i].file));
  }
  if (!trial_.empty()) host.finding.notes.push_back(say<"triton.trial(settings)">(trial_));
  child_.context().journal.fatal = std::move(host);
}

// Ends the trial before, if there was one.
void PythonListener::take_trial(std::string settings) {
  runtime::Context& context = child_.context();
  std::vector<Finding>& findings = context.journal.device_findings;
  for (size_t i = findings_before_trial_; i < findings.size() && !trial_.empty(); ++i)
    findings[i].notes.push_back(say<"triton.trial(settings)">(trial_));
  fold_by_line(findings);
  context.journal.findings_before.resize(findings.size());
  findings_before_trial_ = findings.size();
  autotuned_ |= !settings.empty();
  trial_ = std::move(settings);
}

runtime::HostFinding PythonListener::explain_ending(const sandbox::Ending& ending) const {
  if (!compiling_ || ending.cause != sandbox::Cause::kSignalled) return {explain(ending)};
  return {{.kind = FindingKind::kUnsupported,
           .message = say<"triton.compiler_crashed(how)">(describe(ending))},
          *compiling_};
}

results::Execution PythonListener::conclude(const SourceReader& read_source, bool succeeded) {
  take_trial("");
  findings_before_trial_ = 0;
  results::Execution execution = sessions::conclude(child_.context(), map_, read_source, succeeded);
  std::vector<Finding>& findings = execution.findings;
  const bool has_cause = std::ranges::count_if(findings, &Finding::is_error) > 1;
  std::erase_if(findings, [&](const Finding& finding) {
    // A script's tensors are copied back after each launch, whether or not it reads them.
    return (has_cause && finding.message.id == "python.device") ||
           (!options_.exercise && finding.message.id == "copy.never_written");
  });
  for (Finding& finding : findings) {
    if (finding.file.empty()) finding.file = options_.file;
  }
  return execution;
}

std::vector<std::string> PythonListener::notices() const {
  std::vector<std::string> notices;
  if (autotuned_) {
    notices.emplace_back(
        "@triton.autotune ran each configuration once, with every check on. The simulator gives no "
        "times, so the autotuner chose the first that works. That may not be the fastest on a GPU");
  }
  if (left_untimed_) {
    notices.emplace_back(
        "the simulator gives no GPU times: do_bench ran its function once. Times from do_bench and "
        "from events are NaN. With a GPU, use --backend gpu");
  }
  if (cut_sweep_) {
    notices.emplace_back(
        "perf_report ran only the first size of each benchmark, and made no table or plot");
  }
  return notices;
}

}  // namespace warpschool::sessions
