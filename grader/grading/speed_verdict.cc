#include "grading/speed_verdict.h"

#include <algorithm>
#include <cmath>

#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::say;

constexpr double kFullScoreRatio = 1.05;
// How wide the ratio's confidence interval may be, as a share of the ratio.
constexpr double kWidestAcrossThreshold = 0.02;
constexpr double kWidestAnywhere = 0.2;

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

}  // namespace

results::Timing summarize(std::vector<double> samples_ms) {
  std::ranges::sort(samples_ms);
  return {.median_ms = quantile(samples_ms, 0.5),
          .p20_ms = quantile(samples_ms, 0.2),
          .p80_ms = quantile(samples_ms, 0.8),
          .samples = static_cast<int>(samples_ms.size())};
}

int speed_score(double ratio) {
  return ratio <= kFullScoreRatio ? 100 : static_cast<int>(100 * kFullScoreRatio / ratio);
}

bool too_noisy(const std::vector<double>& student_ms, const std::vector<double>& reference_ms) {
  std::vector<double> ratios(student_ms.size());
  std::ranges::transform(student_ms, reference_ms, ratios.begin(), std::divides());
  std::ranges::sort(ratios);
  // Whatever the distribution, its median lies between these two with about 95% confidence.
  const double reach = std::min(0.5, 0.98 / std::sqrt(static_cast<double>(ratios.size())));
  const double low = quantile(ratios, 0.5 - reach);
  const double high = quantile(ratios, 0.5 + reach);
  if (high <= kFullScoreRatio) return false;
  const double width = (high - low) / quantile(ratios, 0.5);
  return width > (low <= kFullScoreRatio ? kWidestAcrossThreshold : kWidestAnywhere);
}

double least_possible_ms(const gpu::Card& card, double bytes) {
  if (card.peak_gb_per_s <= 0) return 0;
  return std::max(0.0, bytes - static_cast<double>(card.l2_bytes)) / card.peak_gb_per_s / 1e6;
}

results::Speed judge_speed(const gpu::Card& card, const Workload& workload,
                           const gpu::Entrant& student, const gpu::Entrant& reference,
                           const std::string& reference_name) {
  results::Speed speed{.gpu = card.name,
                       .size = workload.size,
                       .reference_name = reference_name,
                       .student = summarize(student.samples_ms),
                       .reference = summarize(reference.samples_ms),
                       .peak_gb_per_s = card.peak_gb_per_s};
  speed.ratio = speed.student.median_ms / speed.reference.median_ms;
  speed.gb_per_s = workload.gb_per_s(speed.student);
  speed.tflops = workload.tflops(speed.student);
  speed.share_of_peak = card.share_of_peak(speed.gb_per_s);

  const double least_ms = least_possible_ms(card, workload.bytes);
  if (!student.mismatch.empty()) {
    speed.notices.push_back(say<"speed.mismatch(mismatch)">(student.mismatch));
  } else if (speed.student.median_ms < least_ms) {
    speed.notices.push_back(say<"speed.impossible(ms, least_ms, megabytes, reference_too)">(
        speed.student.median_ms, least_ms, workload.bytes / 1e6,
        speed.reference.median_ms < least_ms));
  } else if (too_noisy(student.samples_ms, reference.samples_ms)) {
    speed.inconclusive = true;
    speed.notices.push_back(say<"speed.noisy">());
  } else {
    speed.score = speed_score(speed.ratio);
  }
  return speed;
}

}  // namespace warpschool::grading
