#include "testing/browser.h"

#include <stdexcept>

#include "support/text.h"
#include "testing/shell.h"

namespace warpschool::testing {
namespace {

// A frame, because a headless window cannot be as narrow as a phone.
constexpr const char* kHarness = R"(<!doctype html><meta charset="utf-8"><body><script>
const open = (url, width = 1200) => new Promise((resolve) => {
  const frame = document.createElement("iframe");
  frame.style = `width: ${width}px; height: 800px; border: 0`;
  frame.onload = () => resolve(frame.contentDocument);
  frame.src = url;
  document.body.replaceChildren(frame);
});
(async () => { SCRIPT })().catch((error) => `thrown: ${error}`).then((result) => {
  document.body.textContent = "RESULT" + `[${result}]`;
});
</script></body>)";

}  // namespace

std::string run_in_browser(const fs::path& folder, const std::string& script) {
  const support::ScratchFolder profile;
  support::write_file(folder / "harness.html", support::replace_all(kHarness, "SCRIPT", script));
  // Its sandbox refuses to run as root. No name resolves, so it reaches no network.
  const ShellResult result = run_shell(
      "timeout 300 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
      "--disable-background-networking --no-proxy-server --host-resolver-rules='MAP * ~NOTFOUND' "
      "--allow-file-access-from-files --virtual-time-budget=60000 --user-data-dir=" +
          support::shell_word(profile.path()) + " --dump-dom harness.html",
      folder);
  const size_t begin = result.out.find("RESULT[");
  if (begin == std::string::npos)
    throw std::runtime_error("Chromium gave no result: " + result.err);
  const size_t start = begin + std::string_view("RESULT[").size();
  std::string text = result.out.substr(start, result.out.rfind(']') - start);
  for (const auto& [entity, symbol] : {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}}) {
    text = support::replace_all(text, entity, symbol);
  }
  return text;
}

}  // namespace warpschool::testing
