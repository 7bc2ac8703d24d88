#include "execution/gpu/gpu_session.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "execution/gpu/cuda_errors.h"
#include "execution/sessions/entry_call.h"
#include "results/say.h"

namespace warpschool::gpu {
namespace {

using protocol::GpuFailure;
using protocol::GpuRequest;
using protocol::Reader;
using results::FindingKind;
using results::say;
using Request = protocol::Writer;

constexpr uint64_t kChunkBytes = uint64_t{1} << 20;  // Small enough to stay in the CPU's cache.

// A call in Python also compiles its kernels.
constexpr std::chrono::minutes kTimeToCompile{2};

sandbox::Command contained_command(const GpuSessionOptions& options, const fs::path& scratch) {
  const Card& card = options.card;
  const fs::path driver_folder = card.driver_library.parent_path();
  sandbox::Command command;
  if (options.python) {
    command = toolchain::guest_command(*options.python, "exercise_on_gpu", scratch);
    command.argv.push_back(toolchain::python_guest() / "libwarpschool_gpu.so");
  }
  command.environment.insert({{"LD_LIBRARY_PATH", driver_folder}, {"CUDA_CACHE_DISABLE", "1"}});
  std::vector<fs::path> readable = command.policy.readable;
  readable.insert(readable.end(),
                  {driver_folder, fs::canonical(card.driver_library).parent_path()});
  for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER"}) {
    if (const char* value = std::getenv(name)) command.environment[name] = value;
  }
  command.policy = {.readable = readable,
                    .scratch = scratch,
                    .scratch_is_disposable = true,
                    .may_create_processes = options.python.has_value(),  // Triton runs ptxas.
                    .may_use_gpu = true,
                    .limits = {.memory_bytes = 4096 * sandbox::kMebibyte,
                               .tasks = options.python ? 1024U : 256U,
                               .file_bytes = 256 * sandbox::kMebibyte,
                               .scratch_bytes = 1024 * sandbox::kMebibyte,
                               .output_bytes = sandbox::kMebibyte}};
  for (const fs::path& folder : options.library_folders) command.policy.readable.push_back(folder);
  return command;
}

// The child may be another user, who cannot reach the cache. It can write in the scratch folder, so
// no link is followed there.
void stage(const std::string& bytes, const fs::path& copy) {
  constexpr mode_t kMode = 0555;
  fs::remove_all(copy);
  const support::Descriptor file(
      ::open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kMode));
  if (!file || ::fchmod(file.get(), kMode) != 0 || !support::write_all(file.get(), bytes)) {
    support::throw_errno("cannot write " + copy.string());
  }
}

double get_milliseconds(Reader& reply) {
  const auto milliseconds = reply.get<float>();
  if (!std::isfinite(milliseconds) || milliseconds <= 0) {
    throw protocol::MalformedMessage("a time is not a positive number");
  }
  return milliseconds;
}

}  // namespace

std::string with_error_probe(const std::string& source) {
  return fmt::format(R"({}

extern "C" __attribute__((visibility("default"))) int {}(const char** text) {{
  const cudaError_t error = cudaGetLastError();
  *text = cudaGetErrorString(error);
  return error;
}}
)",
                     source, protocol::kErrorProbe);
}

GpuSession::GpuSession(GpuSessionOptions options)
    : options_(std::move(options)), lock_(CardLock::shared(options_.card)) {
  if (options_.python) options_.limit += kTimeToCompile;
  start_driver();
  options_.python ? load_python(options_.source_text) : load(options_.library);
}

void GpuSession::start_driver() {
  driver_ = std::make_unique<DriverProcess>(contained_command(options_, scratch_.path()),
                                            card().driver_library, options_.limit);
  try {
    driver_->ask(GpuRequest::kOpen);
  } catch (const RequestFailed& failure) {
    throw CardUnavailable(card_trouble(failure.code)
                              .value_or(fmt::format("cannot use the GPU ({})", failure.what())));
  } catch (const DriverEnded& ended) {
    throw CardUnavailable(fmt::format("the program that opens the GPU {}", ended.what()));
  }
}

template <typename Parse>
void GpuSession::ask(GpuRequest request, const Request& message, Parse parse) {
  if (!usable()) return;
  try {
    const std::string payload = driver_->ask(request, message);
    Reader reply(payload);
    parse(reply);
  } catch (const RequestFailed& failure) {
    blame(failure);
  } catch (const DriverEnded& ended) {
    end_with({.kind = ended.timed_out ? FindingKind::kTimeout : FindingKind::kCrash,
              .message = say<"gpu.ended(how)">(ended.what())});
  } catch (const protocol::MalformedMessage&) {
    end_with({.message = say<"gpu.broken_link">()});
  }
}

void GpuSession::tell(GpuRequest request, const Request& message) {
  ask(request, message, [](Reader&) {});
}

void GpuSession::blame(const RequestFailed& failure) {
  if (failure.source == GpuFailure::kLibrary) {
    end_with({.message = say<"gpu.not_loaded(error)">(failure.what())});
    return;
  }
  if (const auto trouble = card_trouble(failure.code)) throw CardUnavailable(*trouble);
  // Until the student's code has run, nothing can be its fault.
  if (entry_.empty()) throw CardUnavailable(fmt::format("cannot use the GPU ({})", failure.what()));
  results::Finding finding = finding_for_cuda_error(failure.code, failure.what(), entry_);
  if (failure.source == GpuFailure::kRuntime && !is_device_fault(failure.code)) {
    findings_.push_back(std::move(finding));
  } else {
    end_with(std::move(finding));
  }
}

void GpuSession::end_with(results::Finding finding) {
  findings_.push_back(std::move(finding));
  last_words_ = driver_->take_output();
  driver_.reset();
}

GpuSession::Library GpuSession::load(const fs::path& library) {
  return load(support::read_file(library), "so");
}

GpuSession::Library GpuSession::load_python(const std::string& source) {
  return load(source, "py");
}

GpuSession::Library GpuSession::load(const std::string& bytes, std::string_view extension) {
  const fs::path copy = scratch_.path() / fmt::format("library-{}.{}", libraries_, extension);
  stage(bytes, copy);
  tell(GpuRequest::kLoad, Request().put_text(copy.string()));
  fs::remove_all(copy);
  return libraries_++;
}

sessions::DeviceAddress GpuSession::reserve(uint64_t bytes) {
  // After the child has gone, buffers still need addresses that tell them apart.
  sessions::DeviceAddress address = (allocations_.size() + 1) << 48;
  ask(GpuRequest::kAllocate, Request().put(std::max<uint64_t>(bytes, 1)),
      [&](Reader& reply) { address = reply.get<uint64_t>(); });
  return allocations_.emplace_back(address);
}

sessions::DeviceAddress GpuSession::allocate(const sessions::BufferSpec& spec) {
  const sessions::DeviceAddress allocation = reserve(GuardedBuffer::allocation_bytes(spec));
  const GuardedBuffer& buffer = buffers_.emplace_back(spec, allocation, buffers_.size());
  change({.fills = {buffer.poison(), buffer.bands()[0], buffer.bands()[1]}});
  return buffer.address();
}

GuardedBuffer& GpuSession::buffer_at(sessions::DeviceAddress address) {
  const auto found = std::ranges::find(buffers_, address, &GuardedBuffer::address);
  if (found == buffers_.end()) throw support::ToolError("the lesson used a buffer that is gone");
  return *found;
}

void GpuSession::write(sessions::DeviceAddress address, std::span<const std::byte> bytes) {
  GuardedBuffer& buffer = buffer_at(address);
  if (bytes.size() > buffer.spec().bytes()) {
    throw support::ToolError(fmt::format("the lesson wrote past `{}`", buffer.spec().name));
  }
  for (uint64_t done = 0; done < bytes.size(); done += kChunkBytes) {
    const auto chunk = bytes.subspan(done, std::min(kChunkBytes, bytes.size() - done));
    tell(GpuRequest::kWrite, Request().put(address + done).put_bytes(chunk));
  }
  if (buffer.spec().role != sessions::BufferRole::kInOut) return;
  if (!buffer.original) buffer.original = reserve(buffer.spec().bytes());
  change({.copies = {{*buffer.original, address, buffer.spec().bytes()}}});
}

std::vector<std::byte> GpuSession::read_bytes(sessions::DeviceAddress address, uint64_t bytes) {
  std::vector<std::byte> all;
  all.reserve(bytes);
  while (usable() && all.size() < bytes) {
    const uint64_t wanted = std::min(kChunkBytes, bytes - all.size());
    ask(GpuRequest::kRead, Request().put(address + all.size()).put(wanted), [&](Reader& reply) {
      const std::span<const std::byte> chunk = reply.get_bytes();
      if (chunk.size() != wanted) throw protocol::MalformedMessage("a read has another size");
      all.insert(all.end(), chunk.begin(), chunk.end());
    });
  }
  all.resize(bytes);
  return all;
}

sessions::BufferContents GpuSession::read(sessions::DeviceAddress address) {
  const GuardedBuffer& buffer = buffer_at(address);
  sessions::BufferContents contents{.bytes = read_bytes(address, buffer.spec().bytes())};
  contents.writers = usable() ? buffer.writers(contents.bytes)
                              : std::vector(contents.bytes.size(), sessions::Writer::kNobody);
  return contents;
}

void GpuSession::change(const protocol::GpuChanges& changes) {
  Request request;
  put_changes(request, changes);
  tell(GpuRequest::kChange, request);
}

void GpuSession::release_buffers() {
  for (const sessions::DeviceAddress address : allocations_)
    tell(GpuRequest::kFree, Request().put(address));
  allocations_.clear();
  buffers_.clear();
  last_call_.reset();
}

sessions::CallResult GpuSession::call(const sessions::Call& call) {
  last_call_ = call;
  entry_ = call.entry;
  Request request;
  sessions::put_call(request.put(kStudent), call);
  sessions::CallResult result;
  ask(GpuRequest::kCall, request, [&](Reader& reply) {
    const auto code = reply.get<int32_t>();
    const std::string text(reply.get_text().substr(0, 200));
    sessions::take_result(reply, call, result);
    if (code != 0) blame({GpuFailure::kRuntime, code, text});
  });
  result.execution.findings = take_findings();
  result.output = usable() ? driver_->take_output() : std::exchange(last_words_, {});
  return result;
}

std::optional<double> GpuSession::time(Library library, const sessions::Call& call,
                                       const protocol::GpuChanges& before,
                                       const protocol::GpuChanges& after) {
  Request request;
  put_changes(request.put(library), before);
  put_changes(request, after);
  sessions::put_call(request, call);
  std::optional<double> milliseconds;
  ask(GpuRequest::kTime, request, [&](Reader& reply) { milliseconds = get_milliseconds(reply); });
  if (usable()) driver_->take_output();  // The limit on output is for each call.
  return milliseconds;
}

std::optional<double> GpuSession::time_empty_kernel() {
  std::optional<double> milliseconds;
  ask(GpuRequest::kTimeIdle, {}, [&](Reader& reply) { milliseconds = get_milliseconds(reply); });
  return milliseconds;
}

void GpuSession::check_guard_bands() {
  for (const GuardedBuffer& buffer : buffers_) {
    for (const protocol::GpuFill& band : buffer.bands()) {
      const std::vector<std::byte> contents = read_bytes(band.address, band.bytes);
      if (!usable()) return;
      if (std::optional<results::Finding> damage = buffer.damage(band, contents)) {
        findings_.push_back(std::move(*damage));
        change({.fills = {band}});
      }
    }
  }
}

std::vector<results::Finding> GpuSession::take_findings() {
  check_guard_bands();
  for (results::Finding& finding : findings_) finding.file = options_.source_name;
  return std::exchange(findings_, {});
}

}  // namespace warpschool::gpu
