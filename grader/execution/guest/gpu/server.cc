#include "execution/guest/gpu/server.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "simulator/protocol/channel.h"

namespace warpschool::guest {
namespace {

using protocol::GpuFailure;
using protocol::GpuRequest;

void* find_entry(void* library, const std::string& name) {
  void* function = dlsym(library, name.c_str());
  if (function == nullptr) {
    throw Failure(GpuFailure::kLibrary, 0, "the code has no extern \"C\" function `" + name + "`");
  }
  return function;
}

}  // namespace

void GpuServer::serve() {
  if (dup2(protocol::kGpuOutputPipe, STDOUT_FILENO) < 0) {
    std::fputs("this is a part of the grader, which starts it\n", stderr);
    std::_Exit(2);
  }
  dup2(protocol::kGpuOutputPipe, STDERR_FILENO);
  try {
    answer_all();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);  // Without running the destructors of a student's library.
}

void GpuServer::answer_all() {
  protocol::Channel channel(protocol::kGpuSocket);
  while (const std::optional<protocol::Message> request = channel.receive()) {
    protocol::GpuReply outcome = protocol::GpuReply::kDone;
    protocol::Writer reply;
    try {
      reply = answer(static_cast<GpuRequest>(request->type), protocol::Reader(request->payload));
    } catch (const Failure& failure) {
      outcome = protocol::GpuReply::kFailed;
      reply.put(failure.source).put<int32_t>(failure.code).put_text(failure.what());
    }
    std::fflush(nullptr);
    channel.send(outcome, reply);
  }
}

std::string_view GpuServer::call_python(const std::string& path, std::string_view call) const {
  PythonAnswer answer{.failed = 1, .data = ""};
  run_python_(path.c_str(), call.data(), call.size(), &answer);
  const std::string_view data(answer.data, answer.size);
  if (answer.failed == 0) return data;
  throw Failure(answer.error != 0 ? GpuFailure::kRuntime : GpuFailure::kLibrary, answer.error,
                std::string(data));
}

CudaDriver& GpuServer::cuda() { return cuda_ ? *cuda_ : cuda_.emplace(driver_library_); }

Stopwatch& GpuServer::stopwatch() {
  return stopwatch_ ? *stopwatch_ : stopwatch_.emplace(cuda(), run_python_ != nullptr);
}

protocol::Writer GpuServer::answer(GpuRequest request, protocol::Reader message) {
  protocol::Writer reply;
  switch (request) {
    case GpuRequest::kDescribe:
      reply.put(cuda().facts()).put_text(cuda().card_name()).put_text(cuda().library_path());
      break;
    case GpuRequest::kOpen:
      cuda().open_context();
      break;
    case GpuRequest::kLoad:
      load(std::string(message.get_text()));
      break;
    case GpuRequest::kAllocate:
      reply.put(cuda().allocate(message.get<uint64_t>()));
      break;
    case GpuRequest::kFree:
      cuda().call("cuMemFree_v2", message.get<uint64_t>());
      break;
    case GpuRequest::kWrite:
      write(message);
      break;
    case GpuRequest::kRead:
      read(message, reply);
      break;
    case GpuRequest::kChange:
      cuda().enqueue(protocol::get_changes(message));
      break;
    case GpuRequest::kCall:
      call(message, reply);
      break;
    case GpuRequest::kTime:
      reply.put(time(message));
      break;
    case GpuRequest::kTimeIdle:
      reply.put(stopwatch().time_empty_kernel());
      break;
  }
  return reply;
}

void GpuServer::load(const std::string& path) {
  if (run_python_ != nullptr && path.ends_with(".py")) {
    call_python(path, {});
    libraries_.push_back({path});
    return;
  }
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    throw Failure(GpuFailure::kLibrary, 0, std::string("the code cannot be loaded: ") + dlerror());
  }
  libraries_.push_back({path, library});
}

void GpuServer::write(protocol::Reader& message) {
  const auto address = message.get<uint64_t>();
  const std::span<const std::byte> bytes = message.get_bytes();
  cuda().call("cuMemcpyHtoD_v2", address, bytes.data(), bytes.size());
}

void GpuServer::read(protocol::Reader& message, protocol::Writer& reply) {
  const auto address = message.get<uint64_t>();
  std::vector<std::byte> bytes(message.get<uint64_t>());
  cuda().call("cuMemcpyDtoH_v2", bytes.data(), address, bytes.size());
  reply.put_bytes(bytes);
}

GpuServer::RuntimeError GpuServer::take_error(void* library) {
  RuntimeError error;
  void* probe = find_entry(library, protocol::kErrorProbe);
  error.code = reinterpret_cast<int (*)(const char**)>(probe)(&error.text);
  return error;
}

void GpuServer::call(protocol::Reader& message, protocol::Writer& reply) {
  const auto& [path, library] = libraries_.at(message.get<uint32_t>());
  cuda().synchronize();  // The entry may use a stream that does not wait for our copies.
  if (library == nullptr) {
    reply.put<int32_t>(0).put_text("");
    for (const char byte : call_python(path, message.rest())) reply.put(byte);
    return cuda().synchronize();
  }
  EntryCall entry(message);
  void* function = find_entry(library, entry.entry());
  entry.invoke(function);
  cuda().synchronize();
  const RuntimeError error = take_error(library);
  entry.put_result(reply.put<int32_t>(error.code).put_text(error.text));
}

float GpuServer::time(protocol::Reader& message) {
  const Library& timed = libraries_.at(message.get<uint32_t>());
  const protocol::GpuChanges before = protocol::get_changes(message);
  const protocol::GpuChanges after = protocol::get_changes(message);
  void* library = timed.handle;
  if (library == nullptr) {
    return stopwatch().time(
        before, [&] { call_python(timed.path, message.rest()); }, after);
  }
  EntryCall entry(message);
  void* function = find_entry(library, entry.entry());
  const float milliseconds = stopwatch().time(
      before, [&] { entry.invoke(function); }, after);
  const RuntimeError error = take_error(library);
  if (error.code != 0) throw Failure(GpuFailure::kRuntime, error.code, error.text);
  return milliseconds;
}

}  // namespace warpschool::guest
