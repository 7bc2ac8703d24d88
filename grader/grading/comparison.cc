#include "grading/comparison.h"

#include <algorithm>
#include <cstring>

#include "grading/element_map.h"
#include "grading/patterns.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using lesson::Expected;
using results::say;
using sessions::Writer;

const std::byte* initial_bytes(const lesson::BufferRequest& buffer, size_t index) {
  return static_cast<const std::byte*>(buffer.initial) + index * buffer.element_size;
}

// As a memset leaves it. Every value of one byte looks so, and there only zero counts.
bool is_cleared(std::span<const std::byte> element) {
  return std::ranges::count(element, element.size() > 1 ? element.front() : std::byte{0}) ==
         std::ssize(element);
}

// Written so that a NaN fails, and an infinity matches only itself.
inline bool is_near(double value, const Expected& wanted) {
  return (std::abs(value - wanted.value) <= wanted.error && std::isfinite(wanted.value)) ||
         value == wanted.value;
}

// Each byte is compared with the next, which the library does many at a time.
bool kernels_wrote_all(const std::vector<Writer>& writers) {
  return !writers.empty() && writers.front() == Writer::kKernel &&
         std::memcmp(writers.data(), writers.data() + 1, writers.size() - 1) == 0;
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

results::Phrase describe_element(const Comparison& comparison, size_t index) {
  const Expected wanted = comparison.expected(index);
  const results::Phrase name = element_name(comparison.buffer, index);
  if (wanted.rule == Expected::Rule::kUntouched) {
    return say<"result.touched(element)">(name);
  }
  const ElementState state = comparison.state(index, wanted);
  const results::Phrase got = state == ElementState::kNeverWritten ? say<"got.nothing">()
                              : state == ElementState::kWrittenByHost
                                  ? say<"got.from_host">()
                                  : say<"got.value(value)">(comparison.actual(index));
  const bool close = state == ElementState::kWrong &&
                     std::abs(comparison.actual(index) - wanted.value) < 1000 * wanted.error;
  return say<"result.first(element, got, expected, close, error)">(name, got, wanted.value, close,
                                                                   wanted.error);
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
                            : std::ranges::max(writers) <= Writer::kPerhapsNobody;
    return intact ? ElementState::kRight : ElementState::kWrong;
  }
  if (buffer.initial == nullptr) {
    const Writer weakest = std::ranges::min(writers);
    if (weakest == Writer::kNobody) return ElementState::kNeverWritten;
    if (weakest == Writer::kHost &&
        !is_cleared(std::span(contents.bytes).subspan(begin, buffer.element_size)))
      return ElementState::kWrittenByHost;
  }
  return is_near(actual(index), wanted) ? ElementState::kRight : ElementState::kWrong;
}

Verdict judge(const Comparison& comparison, size_t sample, const Circumstances& circumstances) {
  const lesson::BufferRequest& buffer = comparison.buffer;
  const bool sampling = sample != 0 && sample < buffer.count;
  const std::vector<size_t> indices =
      sampling ? sampled_indices(buffer.count, sample) : std::vector<size_t>();
  Verdict verdict;
  std::vector<ElementState> states(sampling ? indices.size() : buffer.count, ElementState::kRight);
  const bool only_values_matter =
      buffer.initial != nullptr || kernels_wrote_all(comparison.contents.writers);
  size_t bad = 0;
  for (size_t i = 0; i < states.size(); ++i) {
    const size_t index = sampling ? indices[i] : i;
    const Expected wanted = comparison.expected(index);
    if (wanted.error > verdict.allowed_error && std::isfinite(wanted.error))
      verdict.allowed_error = wanted.error;
    if (only_values_matter && wanted.rule == Expected::Rule::kValue &&
        is_near(comparison.actual(index), wanted)) {
      continue;
    }
    states[i] = comparison.state(index, wanted);
    bad += states[i] != ElementState::kRight ? 1 : 0;
  }
  if (bad == 0) return verdict;

  const auto position = static_cast<size_t>(
      std::ranges::find_if(states,
                           [](ElementState state) { return state != ElementState::kRight; }) -
      states.begin());
  const size_t first = sampling ? indices[position] : position;
  const Pattern pattern = sampling
                              ? Pattern{say<"pattern.sampled(wrong, total)">(bad, states.size())}
                              : name_pattern(comparison, states, circumstances);
  results::Finding& finding = verdict.finding.emplace(wrong_result(buffer, first, bad));
  finding.message = say<"result.wrong(buffer, pattern)">(buffer.name, pattern.name);
  finding.notes = {describe_element(comparison, first)};
  if (!sampling && std::ranges::count(states, states.front()) != std::ssize(states))
    finding.notes.push_back(element_map(states, buffer.layout.columns));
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
  finding.message = say<"result.input_changed(buffer)">(buffer.name);
  finding.notes = {say<"result.changes(element, changed, total)">(
      element_name(buffer, changed.front()), changed.size(), buffer.count)};
  return finding;
}

double initial_value(const lesson::BufferRequest& buffer, size_t index) {
  return buffer.decode(initial_bytes(buffer, index));
}

results::Phrase element_name(const lesson::BufferRequest& buffer, size_t index) {
  const size_t columns = buffer.layout.columns;
  return columns == 0 ? say<"element(buffer, named, index)">(buffer.name, true, index)
                      : say<"element.in_matrix(buffer, row, column)">(buffer.name, index / columns,
                                                                      index % columns);
}

}  // namespace warpschool::grading
