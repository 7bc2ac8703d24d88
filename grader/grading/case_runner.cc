#include "grading/case_runner.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <warpschool/lesson.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "grading/comparison.h"
#include "grading/host_arrays.h"
#include "grading/measures.h"
#include "grading/pictures.h"
#include "grading/witness.h"
#include "results/language.h"
#include "simulator/protocol/cuda_error.h"
#include "support/digest.h"
#include "support/errors.h"

namespace warpschool::grading {
namespace {

using results::FindingKind;

// A blindfolded host may still see flags and counts, and results that are this much smaller than
// the data: the kernels have then done most of the job.
constexpr uint64_t kFewestVisibleBytes = 64;
constexpr uint64_t kDataPerVisibleByte = 16;

// Unwinds the lesson when nothing that it could still compare would mean anything.
struct CaseEnded {};

bool ends_the_case(const results::Finding& finding) {
  constexpr std::array kKinds = {FindingKind::kInvalidLaunch, FindingKind::kApiError,
                                 FindingKind::kAssert,        FindingKind::kTimeout,
                                 FindingKind::kCrash,         FindingKind::kUnsupported,
                                 FindingKind::kMisaligned,    FindingKind::kInvalidPointer};
  return finding.is_error() && std::ranges::count(kKinds, finding.kind) > 0;
}

// The simulator drops all of an access that ends outside its buffer. Triton's compiler joins
// elements into such accesses unasked, so results that the code does store would be called missing.
bool spoils_a_vector(const results::Finding& finding) {
  return finding.kind == FindingKind::kOutOfBounds && finding.is_error() &&
         results::language_of(finding.file) == results::Language::kTriton;
}

sessions::BufferRole role_of(lesson::Role role) {
  constexpr std::array kRoles = {sessions::BufferRole::kInput, sessions::BufferRole::kOutput,
                                 sessions::BufferRole::kInOut, sessions::BufferRole::kScratch};
  return kRoles.at(static_cast<size_t>(role));
}

sessions::ValueKind kind_of(lesson::Value::Kind kind) {
  constexpr std::array kKinds = {sessions::ValueKind::kNone, sessions::ValueKind::kInteger,
                                 sessions::ValueKind::kFloat, sessions::ValueKind::kDouble,
                                 sessions::ValueKind::kHostMemory};
  return kKinds.at(static_cast<size_t>(kind));
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

// Carries out what a lesson asks, on a session.
class CaseHost final : public lesson::Host {
 public:
  CaseHost(sessions::Session& session, const CaseOptions& options)
      : session_(session), options_(options) {}

  bool has_param(const std::string& name) const override {
    return results::find_param(options_.params, name).has_value();
  }

  double param(const std::string& name) const override {
    if (const auto value = results::find_param(options_.params, name)) return *value;
    throw support::ToolError(
        fmt::format("cases.cc asks for the param `{}`, and lesson.toml gives only {}", name,
                    results::to_string(options_.params)));
  }

  uint64_t seed() const override {
    return support::seed_from({std::to_string(options_.seed), results::to_string(options_.params)});
  }

  bool simulated() const override { return options_.simulated; }

  uint64_t allocate(const lesson::BufferRequest& request) override {
    const sessions::BufferSpec spec{request.name,
                                    request.element_name,
                                    request.element_size,
                                    request.count,
                                    request.layout.shift * request.element_size,
                                    role_of(request.role)};
    const bool on_host = request.layout.on_host;
    if (on_host && options_.sample != 0)
      throw support::ToolError(fmt::format("`{}` is on the host, and cannot be timed", spec.name));
    const uint64_t address = on_host ? host_arrays_.add(request) : session_.allocate(spec);
    if (request.initial != nullptr && !on_host)
      session_.write(address, {static_cast<const std::byte*>(request.initial), spec.bytes()});
    if (request.initial != nullptr) data_bytes_ += spec.bytes();
    run_.has_host_arrays |= on_host;
    requests_.push_back(request);
    run_.buffers.push_back({spec, address, request.decode});
    return address;
  }

  void read(uint64_t buffer, void* destination) override {
    std::ranges::copy(contents_of(buffer).bytes, static_cast<std::byte*>(destination));
  }

  uint64_t call(const std::string& entry, const std::vector<lesson::Value>& arguments,
                lesson::Value::Kind returns) override {
    sessions::CallResult result =
        session_.call(run_.calls.emplace_back(call_for(entry, arguments, returns)));
    latest_ = std::move(result.execution);
    met_failure_ = result.met_failure;
    std::erase_if(latest_.findings, [this](const results::Finding& finding) {
      return allowed_.contains(finding.kind);
    });
    append(run_.execution.findings, latest_.findings);
    append(run_.execution.launches, latest_.launches);
    append(run_.execution.calls, latest_.calls);
    run_.execution.bytes_to_host += latest_.bytes_to_host;
    run_.execution.leaks = latest_.leaks;
    run_.output += result.output;
    if (!result.returned && run_.passed())
      throw support::ToolError(entry + " did not return, and no cause was found");
    if (!result.returned || !session_.usable() ||
        std::ranges::any_of(latest_.findings, ends_the_case))
      throw CaseEnded();

    auto changed = result.host_memory.begin();
    for (const lesson::Value& value : arguments) {
      const std::optional<std::span<std::byte>> memory = host_memory_of(value);
      if (!memory) continue;
      if (changed == result.host_memory.end() || changed->size() != memory->size()) {
        throw support::ToolError("the host memory passed to " + entry + " did not come back");
      }
      std::ranges::copy(*changed++, memory->begin());
    }
    return result.bits;
  }

  void allow_refused_launches() override { allowed_.insert(FindingKind::kInvalidLaunch); }

  void allow_kernel_faults() override {
    require_simulator("allow_kernel_faults");
    allowed_.insert(FindingKind::kInvalidPointer);
  }

  void fail_call(const std::string& pattern, int number) override {
    if (number < 1) throw support::ToolError("cases.cc: fail_call counts calls from 1");
    next_failure_ = {pattern, static_cast<uint64_t>(number)};
  }
  bool call_failed() const override { return met_failure_; }

  void picture(uint64_t buffer, const lesson::ImageShape& shape) override {
    const auto found = std::ranges::find(run_.buffers, buffer, &CaseBuffer::address);
    const lesson::BufferRequest& request =
        requests_.at(static_cast<size_t>(found - run_.buffers.begin()));
    const lesson::ImageShape checked = checked_shape(request, shape);
    if (!options_.draws) return;
    images_[buffer] = checked;
    if (request.initial != nullptr) run_.pictures.push_back(picture_of_input(request, checked));
  }

  void expect(uint64_t buffer, const std::function<lesson::Expected(size_t)>& expected) override {
    const auto found = std::ranges::find(run_.buffers, buffer, &CaseBuffer::address);
    const sessions::BufferContents contents = contents_of(buffer);
    const Comparison comparison{requests_.at(static_cast<size_t>(found - run_.buffers.begin())),
                                contents, expected};
    if (watches_reads()) return options_.witness->examine(comparison, requests_, run_.buffers);
    const Verdict verdict =
        judge(comparison, options_.sample, {requests_, latest_, options_.simulated});
    found->judged = true;
    if (images_.contains(buffer))
      append(run_.pictures, pictures_of_result(comparison, images_.at(buffer)));
    found->allowed_error = std::max(found->allowed_error, verdict.allowed_error);
    if (!verdict.finding || std::ranges::any_of(latest_.findings, spoils_a_vector)) return;
    run_.execution.findings.push_back(*verdict.finding);
    // The cause has been found, and a guess at another would mislead.
    if (results::has_error(latest_.findings))
      run_.execution.findings.back().nudge = results::quote("");
  }

  bool watches_reads() const override { return options_.witness != nullptr; }
  void note_read(uint64_t buffer, size_t index) override {
    options_.witness->note_read(buffer, index);
  }

  void fail(const std::string& message, const std::string& nudge) override {
    if (options_.conditions.blindfolded) return;
    run_.execution.findings.push_back({.kind = FindingKind::kWrongResult,
                                       .message = results::quote(message),
                                       .nudge = results::quote(nudge)});
  }

  double measure(const std::string& formula) const override {
    require_simulator("measure");
    return Measures(latest_, options_.params).of({formula, "cases.cc"});
  }

  std::vector<lesson::RuntimeCall> runtime_calls() const override {
    require_simulator("runtime_calls");
    std::vector<lesson::RuntimeCall> calls;
    auto launch = latest_.launches.begin();
    for (const results::RuntimeCall& call : latest_.calls) {
      // A query that answers "not yet" has waited for nothing.
      if (call.name.ends_with("Query") &&
          call.error == static_cast<int>(protocol::CudaError::kNotReady))
        continue;
      calls.push_back({call.name,
                       call.kernel,
                       {},
                       {},
                       call.stream,
                       call.object,
                       call.other,
                       call.bytes,
                       call.value});
      if (call.name != "launch" || call.error != 0 || launch == latest_.launches.end()) continue;
      calls.back().grid = {launch->grid.x, launch->grid.y, launch->grid.z};
      calls.back().block = {launch->block.x, launch->block.y, launch->block.z};
      calls.back().traffic = launch->counters[results::Counter::kGlobalLoadBytes] +
                             launch->counters[results::Counter::kGlobalStoreBytes];
      ++launch;
    }
    return calls;
  }

  // Must run while the lesson's inputs are alive.
  void check_inputs() {
    if (run_.calls.empty())
      throw support::ToolError("cases.cc called none of the student's functions");
    for (size_t i = 0; i < requests_.size() && options_.sample == 0; ++i) {
      if (requests_[i].role != lesson::Role::kInput) continue;
      const CaseBuffer& buffer = run_.buffers[i];
      const std::span given(static_cast<const std::byte*>(requests_[i].initial),
                            buffer.spec.bytes());
      if (!requests_[i].layout.on_host && session_.holds(buffer.address, given)) continue;
      if (auto finding = changed_input(requests_[i], contents_of(buffer.address))) {
        run_.execution.findings.push_back(std::move(*finding));
      }
    }
  }

  CaseRun take_run() { return std::move(run_); }

 private:
  sessions::BufferContents contents_of(uint64_t buffer) {
    return host_arrays_.find(buffer) != nullptr
               ? host_arrays_.read(buffer, !options_.simulated || !run_.execution.launches.empty())
               : session_.read(buffer);
  }

  // Of a std::vector, or of a buffer on the host.
  std::optional<std::span<std::byte>> host_memory_of(const lesson::Value& value) {
    if (value.kind == lesson::Value::Kind::kHostMemory)
      return std::span(static_cast<std::byte*>(value.memory), value.size);
    std::vector<std::byte>* const array =
        value.kind == lesson::Value::Kind::kInteger ? host_arrays_.find(value.bits) : nullptr;
    return array != nullptr ? std::optional(std::span(*array)) : std::nullopt;
  }

  sessions::Call call_for(const std::string& entry, const std::vector<lesson::Value>& arguments,
                          lesson::Value::Kind returns) {
    sessions::Call call{entry, {}, kind_of(returns), options_.conditions.block_order};
    call.failure = std::exchange(next_failure_, std::nullopt);
    run_.bytes_host_may_see = std::max(kFewestVisibleBytes, data_bytes_ / kDataPerVisibleByte);
    if (options_.conditions.blindfolded) call.bytes_host_may_see = run_.bytes_host_may_see;
    for (const lesson::Value& value : arguments) {
      if (const std::optional<std::span<std::byte>> memory = host_memory_of(value)) {
        call.arguments.push_back({.kind = sessions::ValueKind::kHostMemory,
                                  .host_memory = {memory->begin(), memory->end()},
                                  .is_data = value.kind != lesson::Value::Kind::kHostMemory});
      } else {
        call.arguments.push_back({kind_of(value.kind), value.bits});
      }
      call.arguments.back().element_name = value.element_name;
      call.arguments.back().count = value.count;
    }
    return call;
  }

  void require_simulator(const std::string& function) const {
    if (!options_.simulated) {
      throw support::ToolError(
          fmt::format("cases.cc uses {}() on a GPU; put it under `if (c.simulated())`", function));
    }
  }

  sessions::Session& session_;
  const CaseOptions& options_;
  std::vector<lesson::BufferRequest> requests_;  // Parallel to run_.buffers.
  results::Execution latest_;
  CaseRun run_;
  HostArrays host_arrays_;
  uint64_t data_bytes_ = 0;  // Of the buffers that the lesson has filled.
  std::set<FindingKind> allowed_;
  std::optional<sessions::CallFailure> next_failure_;
  bool met_failure_ = false;
  std::map<uint64_t, lesson::ImageShape> images_;
};

}  // namespace

Plugin::Plugin(const fs::path& shared_object)
    : handle_(::dlopen(shared_object.c_str(), RTLD_NOW), ::dlclose) {
  if (!handle_)
    throw support::ToolError(fmt::format("cannot load the lesson's cases.cc: {}", ::dlerror()));
  run_case_ = reinterpret_cast<decltype(run_case_)>(::dlsym(handle_.get(), "run_case"));
  if (run_case_ == nullptr)
    throw support::ToolError("cases.cc does not define `void run_case(Case& c)`");
}

CaseRun run_case(const Plugin& plugin, sessions::Session& session, const CaseOptions& options) {
  session.release_buffers();
  CaseHost host(session, options);
  lesson::Case test_case(host);
  try {
    plugin.run(test_case);
  } catch (const CaseEnded&) {
    return host.take_run();
  }
  host.check_inputs();
  return host.take_run();
}

}  // namespace warpschool::grading
