#pragma once

#include <warpschool/host.h>

#include <optional>

#include "execution/sessions/session.h"

namespace warpschool::grading {

enum class ElementState : uint8_t { kRight, kWrong, kNeverWritten, kWrittenByHost };

// A buffer as it came back, beside what the lesson expects of it.
struct Comparison {
  const lesson::BufferRequest& buffer;
  const sessions::BufferContents& contents;
  const std::function<lesson::Expected(size_t)>& expected;

  double actual(size_t index) const;
  ElementState state(size_t index, const lesson::Expected& wanted) const;
};

// What else is known of the case, to explain a wrong result by.
struct Circumstances {
  const std::vector<lesson::BufferRequest>& buffers;
  const results::Execution& execution;
  bool simulated = true;
};

struct Verdict {
  std::optional<results::Finding> finding;
  double allowed_error = 0;
};

// Compares every element or, if `sample` is not zero, about that many.
Verdict judge(const Comparison& comparison, size_t sample, const Circumstances& circumstances);

// The finding for an input that did not come back as it was given.
std::optional<results::Finding> changed_input(const lesson::BufferRequest& buffer,
                                              const sessions::BufferContents& contents);

// Element `index` of a buffer's first contents.
double initial_value(const lesson::BufferRequest& buffer, size_t index);

// "out[257]", or "out[row 3, column 7]" for a matrix.
results::Phrase element_name(const lesson::BufferRequest& buffer, size_t index);

}  // namespace warpschool::grading
