#include "testing/probes/recording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "simulator/machine/isa/float_format.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::probes {
namespace {

constexpr std::string_view kFormatLine = "# warpschool recordings 1\n";

std::string digest_of(Outputs outputs) {
  const std::string_view bytes(reinterpret_cast<const char*>(outputs.data()), outputs.size_bytes());
  return support::digest(bytes).substr(0, 16);
}

bool is_close(const Tolerance& tolerance, std::uint64_t bits, std::uint64_t recorded_bits) {
  const machine::isa::Format format = machine::isa::format_of(tolerance.type);
  const double value = decode(format, bits);
  const double recorded = decode(format, recorded_bits);
  if (!std::isfinite(recorded)) return bits == recorded_bits;
  return std::abs(value - recorded) <= tolerance.absolute + tolerance.relative * std::abs(recorded);
}

}  // namespace

std::string recording_header(std::string_view device) {
  return fmt::format("{}# {}\n", kFormatLine, device);
}

std::string recording_line(const Probe& probe, Outputs outputs) {
  const std::string result =
      probe.tolerance ? fmt::format("{:x}", fmt::join(outputs, " ")) : digest_of(outputs);
  return fmt::format("{}\t{}\n", result, probe.name);
}

std::map<std::string, std::string> parse_recordings(std::string_view text) {
  if (!text.starts_with(kFormatLine))
    throw support::ToolError("the recordings are not in format 1");
  std::map<std::string, std::string> results;
  for (const std::string& line : support::split_lines(text)) {
    const std::size_t tab = line.find('\t');
    if (tab != std::string::npos) results[line.substr(tab + 1)] = line.substr(0, tab);
  }
  return results;
}

std::string difference(const Probe& probe, Outputs outputs, const std::string& recorded) {
  if (!probe.tolerance) return digest_of(outputs) == recorded ? "" : "the bits differ";
  const std::vector<std::string> values = support::split(recorded, ' ');
  if (values.size() != outputs.size()) return "the number of values differs";
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!is_close(*probe.tolerance, outputs[i], std::stoull(values[i], nullptr, 16))) {
      return fmt::format("value {} is {:x}, but the GPU gave {}", i, outputs[i], values[i]);
    }
  }
  return "";
}

}  // namespace warpschool::probes
