#include "simulator/runtime/server.h"

#include <algorithm>

#include "results/say.h"
#include "simulator/protocol/blas.h"
#include "simulator/runtime/functions.h"
#include "simulator/runtime/interception.h"
#include "simulator/runtime/signals.h"

namespace warpschool::runtime {
namespace {

using protocol::FromChild;
using protocol::ToChild;
using results::FindingKind;

// Serving a call takes about as long as simulating this many instructions.
constexpr uint64_t kStepsPerCall = 1000;
constexpr uint64_t kFewestCallsAllowed = 10'000;

void count_call(Context& context) {
  const uint64_t most =
      std::max(kFewestCallsAllowed, context.settings.launch_steps / kStepsPerCall);
  if (++context.calls_made > most) {
    throw Halt(FindingKind::kTimeout, say<"host.endless_calls">());
  }
}

// Whether making the call is the usual way to learn what the device can do.
bool is_question(std::string_view function, CudaError error) {
  return error == CudaError::kMemoryAllocation || error == CudaError::kInvalidDevice ||
         function == "cudaFuncSetAttribute" || function == "cudaDeviceGetAttribute" ||
         function == "cudaHostGetDevicePointer" || function == "cudaHostRegister";
}

// As a destructor does after main has reset the device, to no ill effect.
bool frees_after_reset(const Context& context) {
  const std::string& name = context.call.name;
  return context.was_reset && (name.starts_with("cudaFree") || name.ends_with("Destroy"));
}

const char* name_of(CudaError error, Needs needs) {
  if (needs == Needs::kLibrary) return protocol::name_of(static_cast<protocol::BlasStatus>(error));
  return needs == Needs::kDriver ? "CUDA_ERROR_INVALID_VALUE" : protocol::name_of(error);
}

void record(Context& context, const Refusal& refusal, Needs needs) {
  // The real runtime does not count an answer of "not yet" as the last error.
  if (refusal.error != CudaError::kNotReady && needs != Needs::kDriver && needs != Needs::kLibrary)
    context.last_errors[context.thread] = refusal.error;
  if (refusal.why.empty()) return;
  const results::RuntimeCall& call = context.call;
  const bool is_launch = call.name == "launch";
  context.journal.add(HostFinding{
      .finding = {.kind = is_launch ? FindingKind::kInvalidLaunch : FindingKind::kApiError,
                  .message = is_launch ? say<"launch.failed(kernel, why)">(call.kernel, refusal.why)
                                       : say<"call.failed(call, why)">(call.name, refusal.why),
                  .kernel = call.kernel,
                  .notes = {say<"call.error(is_launch, error)">(is_launch,
                                                                name_of(refusal.error, needs))}},
      .site = context.site,
      .error = refusal.error,
      .excused = is_question(call.name, refusal.error) || frees_after_reset(context)});
}

CudaError run(Context& context, const Function& function, const protocol::Words& words) {
  try {
    if (function.needs != Needs::kBookkeeping) intercept(context, words);
    if (context.fault_is_known && function.needs == Needs::kDevice)
      throw Refusal(context.fault, {});
    context.captures.check_call(function.name, words[0], context.thread);
    return function.run(context, words);
  } catch (const Refusal& refusal) {
    record(context, refusal, function.needs);
    return refusal.error;
  }
}

CudaError serve_call(Context& context, protocol::Reader request) {
  const auto header = request.get<protocol::CallHeader>();
  std::string_view name = request.get_text();
  const bool is_per_thread = name.ends_with("_ptsz") || name.ends_with("_ptds");
  if (is_per_thread) name = name.substr(0, name.rfind('_'));
  context.timeline.set_caller(header.thread, is_per_thread);
  const Function* function = find_function(name);
  if (function == nullptr) throw protocol::MalformedMessage("it names no function of the runtime");
  context.site = header.stack;
  context.thread = header.thread;
  context.call = {.name = std::string(function->name)};
  if (context.call.name.ends_with("_v2")) context.call.name.resize(context.call.name.size() - 3);
  count_call(context);

  const CudaError error = run(context, *function, header.words);
  context.call.error = static_cast<int>(error);
  if (function->needs == Needs::kBookkeeping) return error;
  context.journal.add(context.call);
  context.timeline.end_call();
  return error;
}

void serve_signal(Context& context, const protocol::Signal& signal) {
  if (!forgive(context, signal)) throw GuestFaulted(signal);
  context.site = signal.stack;
  count_call(context);
}

std::optional<protocol::Message> serve_or_throw(protocol::Channel& channel, Context& context) {
  while (std::optional<protocol::Message> message = channel.receive()) {
    protocol::Reader request(message->payload);
    CudaError result = CudaError::kSuccess;
    if (message->is(FromChild::kCall)) {
      result = serve_call(context, request);
    } else if (message->is(FromChild::kSignal)) {
      serve_signal(context, request.get<protocol::Signal>());
    } else {
      return message;
    }
    channel.send_plain(ToChild::kReturn, result);
  }
  return std::nullopt;
}

}  // namespace

std::optional<protocol::Message> serve(protocol::Channel& channel, Context& context) {
  std::optional<HostFinding>& fatal = context.journal.fatal;
  try {
    return serve_or_throw(channel, context);
  } catch (const GuestGone&) {
    return std::nullopt;
  } catch (const GuestFaulted& fault) {
    fatal = explain(context, fault.signal);
  } catch (const protocol::MalformedMessage& error) {
    fatal = broken_protocol(error);
  } catch (const Halt& halt) {
    fatal = HostFinding{{.kind = halt.kind, .message = halt.message}, context.site};
    context.flush_kernel_output();
  }
  channel.send(ToChild::kQuit);
  return std::nullopt;
}

HostFinding broken_protocol(const protocol::MalformedMessage& error) {
  return {{.kind = FindingKind::kCrash, .message = say<"host.broken_link(error)">(error.what())}};
}

}  // namespace warpschool::runtime
