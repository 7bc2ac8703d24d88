// How a Problem is made: from its output, its launch, and the value that each element should have.
#pragma once

#include <cmath>

#include "array.h"
#include "problems.h"

using Floats = Array<float>;
using Halves = Array<__half>;

struct Expected {
  double value;
  double error = 0;
};

inline Expected relative(double value, double error) { return {value, std::abs(value) * error}; }

template <class T>
Problem problem(const Array<T>& out, double bytes, const std::function<void()>& launch,
                const std::function<Expected(size_t)>& expected_at) {
  const auto mistake = [=](size_t stride) -> std::string {
    out.poison();
    launch();
    check(cudaGetLastError());
    out.download();
    for (size_t i = 0; i < out.size(); i += stride) {
      const Expected expected = expected_at(i);
      if (std::abs(out[i] - expected.value) <= expected.error) continue;
      char text[100];
      std::snprintf(text, sizeof text, "element %zu is %.9g, not %.9g", i, out[i], expected.value);
      return text;
    }
    return "";
  };
  return {launch, mistake, bytes};
}

inline size_t area(int rows, int cols) { return static_cast<size_t>(rows) * cols; }
