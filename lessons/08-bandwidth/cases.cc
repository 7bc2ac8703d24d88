#include <warpschool/lesson.h>

#include <algorithm>
#include <cstdio>

using namespace warpschool::lesson;

namespace {

std::string text_of(double number) {
  std::string text(32, '\0');
  text.resize(std::snprintf(text.data(), text.size(), "%.5g", number));
  return text;
}

bool near(double got, double wanted) { return std::abs(got - wanted) <= 1e-4 * std::abs(wanted); }

// The work that lies between the two events of one cudaEventElapsedTime.
struct Interval {
  double milliseconds = 0;
  int adds = 0;
  int flushes = 0;
  bool has_first_add = false;
  bool has_cached_add = false;
  bool misses_a_stream = false;
};

// The other data that has gone through the cache. Writing the same bytes again evicts nothing more.
class Evictions {
 public:
  // False for a call that moves no data.
  bool add(const RuntimeCall& call) {
    const bool copies = call.name.starts_with("cudaMemcpy");
    const bool writes = copies || call.name.starts_with("cudaMemset");
    if (writes) ranges_.emplace_back(call.object, call.object + call.bytes);
    if (copies) ranges_.emplace_back(call.other, call.other + call.bytes);
    by_kernels_ += call.traffic;
    return writes || call.name == "launch";
  }

  uint64_t bytes() {
    std::ranges::sort(ranges_);
    uint64_t total = by_kernels_;
    uint64_t reached = 0;
    for (const auto& [begin, end] : ranges_) {
      total += std::max(end, reached) - std::max(begin, reached);
      reached = std::max(end, reached);
    }
    return total;
  }

 private:
  std::vector<std::pair<uint64_t, uint64_t>> ranges_;
  uint64_t by_kernels_ = 0;
};

// Replays the runtime calls of `time_add`, keeping track of what the L2 would hold.
class Replay {
 public:
  Replay(std::vector<RuntimeCall> calls, int n, uint64_t l2_bytes)
      : calls_(std::move(calls)), n_(n), l2_bytes_(l2_bytes) {}

  std::vector<Interval> intervals() const {
    std::vector<Interval> found;
    for (size_t at = 0; at < calls_.size(); ++at) {
      const RuntimeCall& call = calls_[at];
      if (call.name != "cudaEventElapsedTime") continue;
      found.push_back(between(recording_of(call.object, at), recording_of(call.other, at)));
      found.back().milliseconds = call.value;
    }
    return found;
  }

 private:
  // A launch that adds the whole arrays.
  bool is_add(const RuntimeCall& call) const {
    return call.kernel == "add" && call.traffic == 3 * sizeof(float) * n_;
  }

  size_t recording_of(uint64_t event, size_t before) const {
    size_t latest = 0;
    for (size_t at = 0; at < before; ++at) {
      if (calls_[at].name.starts_with("cudaEventRecord") && calls_[at].object == event) latest = at;
    }
    return latest;
  }

  Interval between(size_t start, size_t stop) const {
    Interval interval;
    bool launched = false;
    Evictions evictions;
    for (size_t at = 0; at < stop; ++at) {
      const RuntimeCall& call = calls_[at];
      if (at > start && is_add(call)) {
        ++interval.adds;
        interval.has_first_add |= !launched;
        interval.has_cached_add |= evictions.bytes() < l2_bytes_;
        const uint64_t timed = calls_[stop].stream;
        interval.misses_a_stream |= timed != 0 && call.stream != 0 && timed != call.stream;
      }
      launched |= call.kernel == "add";
      if (is_add(call)) {
        evictions = {};
      } else if (evictions.add(call) && at > start) {
        ++interval.flushes;
      }
    }
    return interval;
  }

  std::vector<RuntimeCall> calls_;
  uint64_t n_;
  uint64_t l2_bytes_;
};

struct Trap {
  std::string message;
  std::string nudge;
};

// The time of an interval that holds only this many flushes, if one was measured.
double time_of_flushes(const std::vector<Interval>& all, int flushes) {
  for (const Interval& interval : all) {
    if (interval.adds == 0 && interval.flushes == flushes) return interval.milliseconds;
  }
  return 0;
}

std::vector<Trap> traps_in(const Interval& interval, const std::vector<Interval>& all) {
  std::vector<Trap> traps;
  if (interval.has_first_add) {
    traps.push_back({"no warm-up: the kernel's very first launch is timed",
                     "That launch also loads the kernel. Do it before you measure."});
  }
  if (interval.has_cached_add) {
    traps.push_back({"data in the L2: a timed launch can find its arrays in the cache",
                     "Whatever used the arrays last has left them there. Between that and each "
                     "timed launch, write at least as many other bytes as the cache holds."});
  }
  if (interval.flushes > 0 && time_of_flushes(all, interval.flushes) == 0) {
    traps.push_back({"the flush is timed along with the kernel",
                     "The events measure everything that is queued between them."});
  }
  if (interval.misses_a_stream) {
    traps.push_back({"the events are in one stream, and the kernel is in another",
                     "An event waits only for the work ahead of it in its own stream."});
  }
  return traps;
}

// Passes one honest sample, and any mean, median or minimum of several. Samples before the first
// honest one may be a warm-up, which the result then must not show.
std::vector<Trap> judge_timer(const std::vector<Interval>& intervals, double returned) {
  if (intervals.empty()) {
    return {{"`time_add` never asks for the time between two events",
             "A clock on the host sees the queuing and the wait as well. Use the GPU's own."}};
  }
  std::vector<Trap> traps = {{"no launch of `add` on all n elements lies between the two events",
                              "The order in the queue must be: start, kernel, stop."}};
  double least = HUGE_VAL;
  double most = 0;
  for (const Interval& interval : intervals) {
    if (interval.adds == 0) continue;
    traps = traps_in(interval, intervals);
    if (!traps.empty() && most > 0) return traps;
    if (!traps.empty()) continue;
    const double flushing = interval.flushes > 0 ? time_of_flushes(intervals, interval.flushes) : 0;
    least = std::fmin(least, (interval.milliseconds - flushing) / interval.adds);
    most = std::fmax(most, (interval.milliseconds - flushing) / interval.adds);
  }
  if (most == 0) return traps;
  if (returned >= 0.999 * least && returned <= 1.001 * most) return {};
  const Interval& first = intervals.front();
  if (first.has_first_add && returned > most && returned <= first.milliseconds) {
    return {{"no warm-up: the kernel's very first launch counts towards the result",
             "That launch also loads the kernel, and one such sample spoils a mean."}};
  }
  return {{"`time_add` returns " + text_of(returned / most) + " times what its events measured",
           "Return the time of one launch, in the unit that cudaEventElapsedTime gives."}};
}

void check_timer(Case& c, const Buffer<float>& x, const Buffer<float>& y,
                 const Buffer<float>& out) {
  const int n = c.integer("n");
  const auto l2_bytes = static_cast<size_t>(c.call<int>("l2_cache_bytes"));
  const auto spare = c.scratch<char>("spare", 2 * l2_bytes);
  const auto milliseconds = c.call<float>("time_add", x, y, out, n, spare, spare.size());
  if (!c.simulated()) {
    c.require(milliseconds > 0 && std::isfinite(milliseconds),
              "`time_add` returns " + text_of(milliseconds) + ", which is no time");
    return;
  }
  const Replay replay(c.runtime_calls(), n, l2_bytes);
  for (const Trap& trap : judge_timer(replay.intervals(), milliseconds)) {
    c.require(false, trap.message, trap.nudge);
  }
}

std::string bandwidth_nudge(double ratio) {
  if (near(ratio, 1e9 / 0x1p30)) return "A GB is 10^9 bytes here, as on a datasheet, not 2^30.";
  for (const double arrays : {1, 2, 4}) {
    if (near(ratio, arrays / 3)) return "Count each array that is read or written, once.";
  }
  if (ratio > 0 && near(ratio, std::pow(1000, std::round(std::log10(ratio) / 3)))) {
    return "Only the units are off. How many bytes a millisecond is 1 GB/s?";
  }
  return "Work this one out on paper. Does each step also fit in the type that C++ gives it?";
}

void check_bandwidth(Case& c) {
  const int n = c.integer("n");
  const int element_bytes = c.integer("element_bytes");
  const double milliseconds = c.uniform(0.5, 9);
  const double wanted = 3e-6 * n * element_bytes / milliseconds;
  const auto got = c.call<double>("gigabytes_per_second", n, element_bytes, milliseconds);
  c.require(near(got, wanted),
            "`gigabytes_per_second` gives " + text_of(got) + " for " + text_of(milliseconds) +
                " ms, and should give " + text_of(wanted),
            bandwidth_nudge(got / wanted));
}

void check_floor(Case& c) {
  const double bytes = c.uniform(1e8, 1e9);
  const double flops = bytes * c.real("flops_per_byte");
  const double gigabytes = c.real("peak_gb_per_s");
  const double teraflops = c.real("peak_tflop_per_s");
  const double moving = 1e-6 * bytes / gigabytes;
  const double computing = 1e-9 * flops / teraflops;
  const auto got = c.call<double>("least_milliseconds", bytes, flops, gigabytes, teraflops);
  c.require(near(got, std::fmax(moving, computing)),
            "`least_milliseconds` gives " + text_of(got) + ", where the bytes alone need " +
                text_of(moving) + " ms and the operations alone " + text_of(computing),
            "The two go on at the same time, and the kernel ends when both are done.");
}

void check_add(Case& c) {
  const int n = c.integer("n");
  const auto x = c.input("x", c.random<float>(n));
  const auto y = c.input("y", c.random<float>(n));
  const auto out = c.output<float>("out", n);
  if (c.has("timer")) {
    check_timer(c, x, y, out);
  } else {
    c.call("launch_add", x, y, out, n);
  }
  c.expect(out, [&](size_t i) { return rounded(x[i] + y[i]); });
}

}  // namespace

void run_case(Case& c) {
  if (c.has("element_bytes")) {
    check_bandwidth(c);
  } else if (c.has("flops_per_byte")) {
    check_floor(c);
  } else {
    check_add(c);
  }
}
