#pragma once

#include <string>
#include <vector>

#include "execution/gpu/card.h"
#include "execution/gpu/contest.h"
#include "results/speed.h"

// From samples to a score. Nothing here needs a GPU.
namespace warpschool::grading {

// What one timed call has to do.
struct Workload {
  std::string size;  // "n = 67108864"
  double bytes = 0;  // The fewest that must cross the memory bus.
  double flops = 0;

  double gb_per_s(const results::Timing& timing) const { return bytes / timing.median_ms / 1e6; }
  double tflops(const results::Timing& timing) const { return flops / timing.median_ms / 1e9; }
};

// There must be a sample.
results::Timing summarize(std::vector<double> samples_ms);

// 100 up to a ratio of 1.05, and beyond it in inverse proportion to the time.
int speed_score(double ratio);

// Whether the ratio of two series of paired samples is too uncertain to score.
bool too_noisy(const std::vector<double>& student_ms, const std::vector<double>& reference_ms);

// No code can move the bytes sooner, even if as many as the L2 holds never cross the bus.
double least_possible_ms(const gpu::Card& card, double bytes);

// Both entrants need as many samples, and at least one.
results::Speed judge_speed(const gpu::Card& card, const Workload& workload,
                           const gpu::Entrant& student, const gpu::Entrant& reference,
                           const std::string& reference_name);

}  // namespace warpschool::grading
