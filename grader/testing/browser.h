#pragma once

#include <string>
#include <vector>

#include "support/files.h"

// Only for tests named *_browser_test.cc.
namespace warpschool::testing {

// Runs the body of an async JavaScript function in headless Chromium, and gives what it returns or
// throws, as text. It opens the pages under `folder` with the functions of browser_harness.js.
// Throws if a page's own script does.
std::string run_in_browser(const fs::path& folder, const std::string& script);

// For a script that returns an array: the text of each element.
std::vector<std::string> observe(const fs::path& folder, const std::string& script);

}  // namespace warpschool::testing
