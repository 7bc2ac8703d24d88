#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "testing/probes/probe.h"

// recordings.txt: a header, then "result<TAB>name" for each probe. An exact result is kept as a
// digest, and an approximate one as all of its values.
namespace warpschool::probes {

using Outputs = std::span<const std::uint64_t>;

std::string recording_header(std::string_view device);
std::string recording_line(const Probe& probe, Outputs outputs);

/// Results by name. Throws ToolError for another version of the format.
std::map<std::string, std::string> parse_recordings(std::string_view text);

/// Empty if the outputs agree with the recorded result; otherwise it says how they differ.
std::string difference(const Probe& probe, Outputs outputs, const std::string& recorded);

}  // namespace warpschool::probes
