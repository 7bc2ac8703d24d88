#include <warpschool/lesson.h>

using namespace warpschool::lesson;

namespace {

constexpr size_t kSamples = 100;

void check_fade_in(Case& c, int n) {
  const auto x = c.input("x", c.random<float>(n * kSamples), {.columns = kSamples});
  const auto out = c.output<float>("out", x.size(), {.columns = kSamples});
  c.call("launch_fade_in", x, out, n);
  c.expect(out, [&](size_t i) {
    return rounded(x[i] * static_cast<double>(i % kSamples) / kSamples, 3);
  });
}

std::string name_of(size_t index) {
  return "sample " + std::to_string(index % kSamples) + " of clip " +
         std::to_string(index / kSamples);
}

// Fails the case unless every sample has a place of its own in the table.
bool is_layout(Case& c, const std::vector<int>& places, size_t room) {
  std::vector<size_t> owners(room, places.size());
  for (size_t i = 0; i < places.size(); ++i) {
    const auto at = static_cast<size_t>(places[i]);
    if (at < room && owners[at] == places.size()) {
      owners[at] = i;
      continue;
    }
    const std::string puts = "the layout puts " + name_of(i) + " at " + std::to_string(places[i]);
    if (at < room) {
      return c.require(false, puts + ", on top of " + name_of(owners[at]),
                       "A stride must be at least as long as the row that it steps over.");
    }
    return c.require(false, puts + ", outside the table of " + std::to_string(room) + " floats",
                     "There is room for n rounded up to a multiple of 32 clips, and no more.");
  }
  return true;
}

void check_energy(Case& c, int n) {
  const std::vector<float> samples = c.random<float>(n * kSamples);
  std::vector<int> places(samples.size());
  c.call("list_places", places, n);
  const size_t padded_clips = (n + 31) / 32 * size_t{32};
  std::vector<float> arranged(padded_clips * kSamples);
  if (!is_layout(c, places, arranged.size())) return;
  for (size_t i = 0; i < samples.size(); ++i) arranged[places[i]] = samples[i];

  const auto table = c.input("table", std::move(arranged));
  const auto out = c.output<float>("energies", n);
  c.call("launch_energy", table, out, n);
  c.expect(out, [&](size_t clip) {
    double sum = 0;
    for (size_t i = clip * kSamples; i < (clip + 1) * kSamples; ++i) sum += samples[i] * samples[i];
    return rounded(sum, kSamples);
  });
}

}  // namespace

// The name of the param says which kernel runs, and its value is n.
void run_case(Case& c) {
  if (c.has("fade_in_clips")) check_fade_in(c, c.integer("fade_in_clips"));
  if (c.has("energy_clips")) check_energy(c, c.integer("energy_clips"));
}
