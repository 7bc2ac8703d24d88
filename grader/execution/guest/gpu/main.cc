// gpu-driver LIBCUDA: the only process of the grader that touches a GPU.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "execution/guest/gpu/server.h"
#include "simulator/protocol/channel.h"

namespace {

using namespace warpschool;

void serve(const std::string& driver_library) {
  guest::GpuServer server(driver_library);
  protocol::Channel channel(protocol::kGpuSocket);
  while (const std::optional<protocol::Message> request = channel.receive()) {
    protocol::GpuReply outcome = protocol::GpuReply::kDone;
    protocol::Writer reply;
    try {
      reply = server.answer(static_cast<protocol::GpuRequest>(request->type),
                            protocol::Reader(request->payload));
    } catch (const guest::Failure& failure) {
      outcome = protocol::GpuReply::kFailed;
      reply.put(failure.source).put<int32_t>(failure.code).put_text(failure.what());
    }
    std::fflush(nullptr);
    channel.send(outcome, reply);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2 || dup2(protocol::kGpuOutputPipe, STDOUT_FILENO) < 0) {
    std::fputs("gpu-driver is a part of the grader, which starts it\n", stderr);
    return 2;
  }
  dup2(protocol::kGpuOutputPipe, STDERR_FILENO);
  try {
    serve(arguments[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);  // Without running the destructors of a student's library.
}
