#include "execution/sessions/sim_session.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "execution/sessions/conclusion.h"
#include "execution/sessions/entry_call.h"
#include "execution/sessions/missing.h"
#include "execution/sessions/python_listener.h"
#include "execution/sessions/python_process.h"
#include "execution/sessions/sim_child.h"
#include "results/say.h"
#include "simulator/runtime/server.h"
#include "support/errors.h"

namespace warpschool::sessions {
namespace {

using machine::Address;
using protocol::CudaError;
using protocol::FromChild;
using results::Finding;
using results::FindingKind;
using results::say;

// Time on the clock is a last resort, for code that sleeps: a busy machine must not reach it.
constexpr std::chrono::seconds kLeastWaitingTime{10};
// Bytes. Host code may rightly hand so few to a kernel as its arguments.
constexpr size_t kLargestVisibleArray = 64;
constexpr size_t kLongestComplaint = 500;
constexpr int kWaitingPerProcessorTime = 5;
// Python stops itself sooner, and its clock stands still while Triton compiles.
constexpr std::chrono::minutes kLongestPythonCall{4};

sandbox::Command driver_command(const fs::path& library, const fs::path& scratch) {
  const fs::path staged = scratch / "student.so";
  fs::copy_file(library, staged);
  sandbox::Command command{.argv = {stand_in_folder() / "sim_driver", staged}};
  command.policy.readable = {stand_in_folder()};
  command.policy.scratch = scratch;
  command.policy.scratch_is_disposable = true;
  command.policy.limits = {.memory_bytes = 512 * sandbox::kMebibyte,
                           .tasks = 64,
                           .file_bytes = 16 * sandbox::kMebibyte,
                           .scratch_bytes = fs::file_size(staged) + 16 * sandbox::kMebibyte,
                           .output_bytes = sandbox::kMebibyte};
  return command;
}

SimChild::Limits limits_of(const SimSessionOptions& options) {
  return {options.host_cpu_limit, options.output_limit,
          std::max<std::chrono::milliseconds>(kLeastWaitingTime,
                                              kWaitingPerProcessorTime * options.host_cpu_limit)};
}

runtime::RuntimeSettings settings_of(const SimSessionOptions& options) {
  const uint64_t steps = options.instruction_limit == 0 ? machine::kDefaultInstructionLimit
                                                        : options.instruction_limit;
  // The toolchain compiles every source under this name.
  return {.sources = {{"kernel.cu", options.source_name}},
          .replacement_ptx = options.replacement_ptx,
          .launch_steps = steps,
          .total_steps = steps,
          .record_accesses = options.record_accesses,
          .guest = options.python ? runtime::GuestKind::kPython : runtime::GuestKind::kConfined,
          .banned_calls = options.banned_calls,
          .jobs = options.jobs};
}

SimChild start_child(const SimSessionOptions& options, const fs::path& scratch) {
  SimChild::Limits limits = limits_of(options);
  if (!options.python)
    return {driver_command(options.library, scratch), limits, settings_of(options)};
  limits.waiting_time = kLongestPythonCall;
  return {start_python(*options.python), limits, settings_of(options)};
}

// The two types have the same numbers, but for the state that needs mending.
std::vector<Writer> writers_of(std::span<const machine::ByteState> states) {
  using machine::ByteState;
  static_assert(static_cast<Writer>(ByteState::kUndefined) == Writer::kNobody &&
                static_cast<Writer>(ByteState::kHost) == Writer::kHost &&
                static_cast<Writer>(ByteState::kKernel) == Writer::kKernel);
  constexpr auto kOddOne = static_cast<Writer>(ByteState::kKernelUndefined);
  const auto* const first = reinterpret_cast<const Writer*>(states.data());
  std::vector<Writer> writers(first, first + states.size());
  if (!states.empty() && std::memchr(first, static_cast<int>(kOddOne), states.size()) != nullptr)
    std::ranges::replace(writers, kOddOne, Writer::kKernel);
  return writers;
}

class SimSession final : public Session {
 public:
  explicit SimSession(const SimSessionOptions& options)
      : options_(options),
        child_(start_child(options, scratch_.path())),
        map_(options.library, child_.context().settings.sources, options.host_lines) {
    child_.context().device.set_observer(options.observer);
    if (!options.python) return;
    python_.emplace(
        child_, PythonListener::Options{options.source_name, options.source_text, options.arch,
                                        options.host_cpu_limit,
                                        limits_of(options).waiting_time.value_or(kLeastWaitingTime),
                                        options.on_kernel});
  }

  DeviceAddress allocate(const BufferSpec& spec) override {
    const std::optional<Address> base = memory().allocate(
        spec.bytes(), {spec.name, spec.element_name, static_cast<uint32_t>(spec.element_size)},
        spec.misalignment);
    if (!base) {
      throw support::ToolError(fmt::format("`{}` ({} bytes) does not fit in the simulated device",
                                           spec.name, spec.bytes()));
    }
    buffers_.insert(*base);
    return *base;
  }

  void write(DeviceAddress buffer, std::span<const std::byte> bytes) override {
    if (!bytes.empty() && !memory().write(buffer, bytes)) {
      throw support::ToolError("a lesson wrote outside its buffer");
    }
  }

  BufferContents read(DeviceAddress buffer) override {
    const std::span<const std::byte> bytes = bytes_of(buffer);
    return {{bytes.begin(), bytes.end()}, writers_of(memory().states(buffer, bytes.size()))};
  }

  bool holds(DeviceAddress buffer, std::span<const std::byte> bytes) override {
    const std::span<const std::byte> held = bytes_of(buffer);
    return held.size() == bytes.size() &&
           (held.empty() || std::memcmp(held.data(), bytes.data(), held.size()) == 0);
  }

  void release_buffers() override {
    for (const Address base : std::exchange(buffers_, {})) memory().release(base);
    runtime::Context& context = child_.context();
    context.fault = CudaError::kSuccess;
    context.fault_is_known = false;
    context.last_errors.clear();
    context.blindfold.reset();
    kept_from_before_.clear();
    for (const auto& [base, buffer] : context.buffers.all()) kept_from_before_.insert(base);
  }

  CallResult call(const Call& call) override {
    if (!usable_) throw support::ToolError("a session was used after its child had ended");
    CallResult result;
    raised_ = false;
    child_.restart_limits();
    child_.context().block_order = call.block_order;
    std::optional<runtime::PlannedFailure>& failure = child_.context().planned_failure;
    failure.reset();
    if (call.failure) failure = {call.failure->pattern, call.failure->number};
    try {
      if (loaded_ || load())
        call.bytes_host_may_see ? invoke_blindfolded(call, result) : invoke(call, result);
    } catch (const protocol::MalformedMessage& error) {
      child_.context().journal.fatal = runtime::broken_protocol(error);
    }
    if (!result.returned && !raised_) give_up();
    result.output = child_.take_output();
    const auto read_source = [&](const std::string&) { return options_.source_text; };
    result.execution = python_ ? python_->conclude(read_source, false)
                               : conclude(child_.context(), map_, read_source, false);
    result.execution.leaks = leaks();
    result.met_failure = failure && failure->calls_left == 0;
    return result;
  }

  bool usable() const override { return usable_; }

 private:
  machine::DeviceMemory& memory() { return child_.context().device.memory(); }
  std::span<const std::byte> bytes_of(DeviceAddress buffer) {
    if (!buffers_.contains(buffer)) throw support::ToolError("a lesson read an unknown buffer");
    const machine::Allocation& found = *memory().find(buffer);
    return {found.bytes, found.size};
  }
  void fail(Finding finding) {
    child_.context().journal.fatal = runtime::HostFinding{std::move(finding)};
  }

  std::optional<protocol::Message> serve() { return python_ ? python_->serve() : child_.serve(); }

  std::vector<results::Leak> leaks() {
    std::vector<results::Leak> found;
    runtime::Context& context = child_.context();
    for (const auto& [base, buffer] : context.buffers.all()) {
      if (buffer.is_variable || kept_from_before_.contains(base)) continue;
      found.push_back({buffer.size});
      if (options_.locates_leaks && !python_ && found.size() == 1)
        locate_leak(context, map_, options_.source_text, base, found.back());
    }
    return found;
  }

  bool load() {
    const std::optional<protocol::Message> message = serve();
    if (!message) return false;
    if (!message->is(FromChild::kLoaded))
      throw protocol::MalformedMessage("it sent an unexpected message");
    const std::string_view complaint = protocol::Reader(message->payload).get_text();
    loaded_ = complaint.empty();
    if (!loaded_) fail_to_load(complaint.substr(0, kLongestComplaint));
    return loaded_;
  }

  void fail_to_load(std::string_view complaint) {
    constexpr std::string_view kUndefined = "undefined symbol: ";
    const size_t at = complaint.find(kUndefined);
    if (at == std::string_view::npos) {
      return fail(
          {.kind = FindingKind::kCrash, .message = say<"link.not_loaded(error)">(complaint)});
    }
    const std::string_view symbol = complaint.substr(at + kUndefined.size());
    Finding finding = unsupported_symbol(symbol).value_or(Finding{
        .kind = FindingKind::kCompileError, .message = say<"link.undefined(symbol)">(symbol)});
    finding.line = line_that_uses(symbol, options_.source_text);
    fail(std::move(finding));
  }

  void invoke(const Call& call, CallResult& result) {
    protocol::Writer request;
    put_call(request, call);
    child_.channel().send(protocol::ToChild::kInvoke, request);
    const std::optional<protocol::Message> message = serve();
    if (!message) return;
    raised_ = python_ && message->is(FromChild::kFailed) && child_.context().journal.fatal;
    if (raised_) return;
    if (message->is(FromChild::kNoEntry)) {
      return fail(
          {.kind = FindingKind::kCompileError, .message = say<"link.no_entry(entry)">(call.entry)});
    }
    if (!message->is(FromChild::kResult))
      throw protocol::MalformedMessage("it sent an unexpected message");
    protocol::Reader reply(message->payload);
    take_result(reply, call, result);
  }

  void invoke_blindfolded(Call call, CallResult& result) {
    std::optional<runtime::Blindfold>& kept = child_.context().blindfold;
    runtime::Blindfold& blindfold = kept ? *kept : kept.emplace();
    blindfold.allow(call.bytes_host_may_see.value_or(0));
    for (Argument& argument : call.arguments) {
      if (argument.is_data && argument.host_memory.size() > kLargestVisibleArray)
        blindfold.hide(argument.host_memory);
    }
    invoke(call, result);
    for (std::vector<std::byte>& memory : result.host_memory) blindfold.reveal(memory);
  }

  void give_up() {
    usable_ = false;
    child_.channel().send(protocol::ToChild::kQuit);
    const sandbox::Ending& ending = child_.end();
    runtime::Context& context = child_.context();
    if (context.journal.fatal) return;
    // The stand-in and the loader complain here, and the student's code has no way to.
    if (!loaded_ && !ending.err.empty()) {
      throw support::ToolError("the simulator's driver did not start: " + ending.err);
    }
    context.journal.fatal =
        python_ ? python_->explain_ending(ending) : runtime::HostFinding{explain(ending)};
  }

  SimSessionOptions options_;
  support::ScratchFolder scratch_;
  SimChild child_;
  SourceMap map_;
  std::optional<PythonListener> python_;
  std::set<Address> buffers_;
  std::set<Address> kept_from_before_;  // What the code allocated in earlier cases.
  bool loaded_ = false;
  bool raised_ = false;  // The last call ended with an exception, and Python goes on.
  bool usable_ = true;
};

}  // namespace

std::unique_ptr<Session> open_sim_session(const SimSessionOptions& options) {
  return std::make_unique<SimSession>(options);
}

}  // namespace warpschool::sessions
