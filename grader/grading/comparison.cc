#include "grading/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "grading/element_map.h"
#include "grading/patterns.h"

namespace warpschool::grading {
namespace {

using lesson::Expected;
using sessions::Writer;

const std::byte* initial_bytes(const lesson::BufferRequest& buffer, size_t index) {
  return static_cast<const std::byte*>(buffer.initial) + index * buffer.element_size;
}

// The ends, where masks act, and an odd stride between them, which meets every lane and column.
std::vector<size_t> sampled_indices(size_t count, size_t sample) {
  const size_t edge = sample / 8;
  const size_t stride = count / sample | 1;
  std::vector<size_t> indices;
  for (size_t index = 0; index < count;
       index += index < edge || index + edge + stride >= count ? 1 : stride) {
    indices.push_back(index);
  }
  return indices;
}

std::string describe_element(const Comparison& comparison, size_t index) {
  const Expected wanted = comparison.expected(index);
  const std::string name = element_name(comparison.buffer, index);
  if (wanted.rule == Expected::Rule::kUntouched) {
    return fmt::format("first at {}: it was written, and must be left alone", name);
  }
  const ElementState state = comparison.state(index, wanted);
  const std::string got = state == ElementState::kNeverWritten ? "never written"
                          : state == ElementState::kWrittenByHost
                              ? "not written by a kernel"
                              : fmt::format("got {:.8g}", comparison.actual(index));
  const bool close = state == ElementState::kWrong &&
                     std::abs(comparison.actual(index) - wanted.value) < 1000 * wanted.error;
  return fmt::format("first at {}: {}, expected {:.8g}{}", name, got, wanted.value,
                     close ? fmt::format(" +- {:.1g}", wanted.error) : "");
}

results::Finding wrong_result(const lesson::BufferRequest& buffer, size_t first, size_t count) {
  return {.kind = results::FindingKind::kWrongResult,
          .count = count,
          .buffer = buffer.name,
          .index = static_cast<int64_t>(first)};
}

}  // namespace

double Comparison::actual(size_t index) const {
  return buffer.decode(&contents.bytes[index * buffer.element_size]);
}

ElementState Comparison::state(size_t index, const Expected& wanted) const {
  if (wanted.rule == Expected::Rule::kAnything) return ElementState::kRight;
  const size_t begin = index * buffer.element_size;
  const auto writers = std::span(contents.writers).subspan(begin, buffer.element_size);
  if (wanted.rule == Expected::Rule::kUntouched) {
    const bool intact = buffer.initial != nullptr
                            ? std::memcmp(initial_bytes(buffer, index), &contents.bytes[begin],
                                          buffer.element_size) == 0
                            : std::ranges::max(writers) == Writer::kNobody;
    return intact ? ElementState::kRight : ElementState::kWrong;
  }
  if (buffer.initial == nullptr) {
    const Writer weakest = std::ranges::min(writers);
    if (weakest == Writer::kNobody) return ElementState::kNeverWritten;
    if (weakest == Writer::kHost) return ElementState::kWrittenByHost;
  }
  // Written so that a NaN fails, and an infinity matches only itself.
  const double value = actual(index);
  const bool near = value == wanted.value ||
                    (std::isfinite(wanted.value) && std::abs(value - wanted.value) <= wanted.error);
  return near ? ElementState::kRight : ElementState::kWrong;
}

Verdict judge(const Comparison& comparison, size_t sample, const Circumstances& circumstances) {
  const lesson::BufferRequest& buffer = comparison.buffer;
  const bool sampling = sample != 0 && sample < buffer.count;
  const std::vector<size_t> indices =
      sampling ? sampled_indices(buffer.count, sample) : std::vector<size_t>();
  Verdict verdict;
  std::vector<ElementState> states(sampling ? indices.size() : buffer.count);
  for (size_t i = 0; i < states.size(); ++i) {
    const size_t index = sampling ? indices[i] : i;
    const Expected wanted = comparison.expected(index);
    states[i] = comparison.state(index, wanted);
    if (std::isfinite(wanted.error))
      verdict.allowed_error = std::max(verdict.allowed_error, wanted.error);
  }
  const size_t bad =
      states.size() - static_cast<size_t>(std::ranges::count(states, ElementState::kRight));
  if (bad == 0) return verdict;

  const auto position = static_cast<size_t>(
      std::ranges::find_if(states,
                           [](ElementState state) { return state != ElementState::kRight; }) -
      states.begin());
  const size_t first = sampling ? indices[position] : position;
  const Pattern pattern =
      sampling ? Pattern{fmt::format("{} of {} sampled elements are wrong", bad, states.size())}
               : name_pattern(comparison, states, circumstances);
  results::Finding& finding = verdict.finding.emplace(wrong_result(buffer, first, bad));
  finding.message = fmt::format("wrong result in `{}`: {}", buffer.name, pattern.name);
  finding.notes = {describe_element(comparison, first)};
  if (!sampling && states.size() > 1) {
    std::ranges::move(draw_element_map(states, buffer.layout.columns),
                      std::back_inserter(finding.notes));
  }
  finding.nudge = pattern.nudge;
  return verdict;
}

std::optional<results::Finding> changed_input(const lesson::BufferRequest& buffer,
                                              const sessions::BufferContents& contents) {
  if (buffer.count == 0 ||
      std::memcmp(buffer.initial, contents.bytes.data(), contents.bytes.size()) == 0) {
    return std::nullopt;
  }
  std::vector<size_t> changed;
  for (size_t index = 0; index < buffer.count; ++index) {
    if (std::memcmp(initial_bytes(buffer, index), &contents.bytes[index * buffer.element_size],
                    buffer.element_size) != 0) {
      changed.push_back(index);
    }
  }
  results::Finding finding = wrong_result(buffer, changed.front(), changed.size());
  finding.message = fmt::format("the input `{}` was changed", buffer.name);
  finding.notes = {fmt::format("first at {}; {} of {} elements in all",
                               element_name(buffer, changed.front()), changed.size(),
                               buffer.count)};
  finding.nudge = "The caller still needs its inputs. Which pointer does your store go through?";
  return finding;
}

double initial_value(const lesson::BufferRequest& buffer, size_t index) {
  return buffer.decode(initial_bytes(buffer, index));
}

std::string element_name(const lesson::BufferRequest& buffer, size_t index) {
  const size_t columns = buffer.layout.columns;
  return columns == 0
             ? fmt::format("{}[{}]", buffer.name, index)
             : fmt::format("{}[row {}, column {}]", buffer.name, index / columns, index % columns);
}

}  // namespace warpschool::grading
