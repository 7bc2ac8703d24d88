#include "execution/sessions/python_mistakes.h"

#include <utility>

#include "results/say.h"
#include "simulator/protocol/message.h"
#include "support/text.h"

namespace warpschool::sessions {
namespace {

using enum results::FindingKind;
using results::say;

std::pair<results::FindingKind, results::Phrase> explain_mistake(const PythonMistake& mistake,
                                                                 bool in_exercise) {
  const auto& [kind, subject, text] = mistake;
  if (kind == "syntax") return {kCompileError, say<"python.syntax(error)">(text)};
  if (kind == "indentation") return {kCompileError, say<"python.indentation(error)">(text)};
  if (kind == "tabs") return {kCompileError, say<"python.tabs">()};
  if (kind == "compile") return {kCompileError, say<"triton.compile(error)">(text)};
  if (kind == "static assert") return {kCompileError, say<"triton.static_assert(text)">(text)};
  if (kind == "compile timeout") return {kCompileError, say<"triton.compile_timeout">()};
  if (kind == "no entry") return {kCompileError, say<"link.no_entry(entry)">(subject)};
  if (kind == "parameters")
    return {kCompileError, say<"python.parameters(entry, count)">(
                               subject, support::parse_integer(text).value_or(0) & 0xFF)};
  if (kind == "result") return {kCrash, say<"python.result(entry, type)">(subject, text)};
  if (kind == "exception") return {kCrash, say<"python.exception(type, text)">(subject, text)};
  if (kind == "exit") return {kCrash, say<"host.exit">()};
  if (kind == "timeout") return {kTimeout, say<"host.timeout">()};
  if (kind == "waiting") return {kTimeout, say<"host.waiting">()};
  if (kind == "no module")
    return {kCrash, say<"python.no_module(module, in_exercise)">(subject, in_exercise)};
  if (kind == "arithmetic") return {kWrongResult, say<"python.arithmetic">()};
  if (kind == "wrong device")
    return {kInvalidPointer, say<"triton.wrong_device(argument, device)">(subject, text)};
  if (kind == "grid") return {kInvalidLaunch, say<"triton.grid(grid)">(subject)};
  if (kind == "launch") return {kInvalidLaunch, say<"triton.launch(error)">(text)};
  if (kind == "device") return {kApiError, say<"python.device(call, code)">(subject, text)};
  if (kind == "needs cuda" && !in_exercise)
    return {kUnsupported, say<"torch.needs_cuda(error)">(text)};
  if (kind == "needs cuda") return explain_mistake({"exception", subject, text}, in_exercise);
  throw protocol::MalformedMessage("it names no kind of mistake");
}

}  // namespace

results::Finding finding_for(const PythonMistake& mistake, bool in_exercise) {
  auto [kind, message] = explain_mistake(mistake, in_exercise);
  return {.kind = kind, .message = std::move(message)};
}

}  // namespace warpschool::sessions
