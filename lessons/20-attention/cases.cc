#include <warpschool/lesson.h>

#include <algorithm>
#include <array>

using namespace warpschool::lesson;

namespace {

// As in kernel.cu.
constexpr size_t kHeadSize = 64;
constexpr size_t kTile = 64;
constexpr size_t kLanesPerRow = 4;

using Row = std::array<double, kHeadSize>;

// Rows count through all heads.
struct Problem {
  // The elements of q lie within `spread` of `centre`, and those of k as near to minus that.
  Problem(Case& c, double centre, double spread)
      : heads(c.integer("heads")),
        length(c.integer("length")),
        causal(c.integer("causal") != 0),
        q(matrix(c, "q", centre, spread)),
        k(matrix(c, "k", -centre, spread)),
        v(matrix(c, "v", 0, 1)) {}

  // Those of one query, with the first `keys` keys of its head.
  std::vector<double> scores(size_t row, size_t keys) const {
    Row query{};
    for (size_t i = 0; i < kHeadSize; ++i) query[i] = q[row * kHeadSize + i];
    std::vector<double> all(keys);
    for (size_t key = 0; key < std::min(keys, length); ++key) {
      const size_t first = (row - row % length + key) * kHeadSize;
      for (size_t i = 0; i < kHeadSize; ++i) all[key] += query[i] * k[first + i];
      all[key] /= std::sqrt(kHeadSize);
    }
    return all;
  }

  size_t keys_seen(size_t row) const { return causal ? row % length + 1 : length; }

  size_t heads, length;
  bool causal;
  Buffer<Half> q, k, v;

 private:
  Buffer<Half> matrix(Case& c, const std::string& name, double centre, double spread) const {
    return c.input(name,
                   c.random<Half>(heads * length * kHeadSize, centre - spread, centre + spread),
                   {.columns = kHeadSize});
  }
};

std::vector<double> softmax(std::vector<double> scores) {
  const double max = *std::ranges::max_element(scores);
  double total = 0;
  for (double& score : scores) total += score = std::exp(score - max);
  for (double& score : scores) score /= total;
  return scores;
}

// A wrong result does not show its cause here: each is a mean of the right values, with the wrong
// weights. So the usual mistakes are played through, to see whether one gives the student's
// results.
struct Mistake {
  const char* message = "";
  const char* nudge = "";
  size_t (*keys_seen)(const Problem&, size_t row) = nullptr;  // Null for the right mask.
  bool keeps_old_sums = false;
  bool keeps_old_total = false;
  bool own_max = false;
  bool own_total = false;
  bool scales_columns = false;
};

size_t whole_tiles(size_t count) { return (count + kTile - 1) / kTile * kTile; }

constexpr const char* kRescaleNudge =
    "When the maximum grows, each earlier weight is too large by the same factor. Which two things "
    "were made from those weights?";

constexpr std::array kMistakes{
    Mistake{
        "the rows past `length` take part, as keys whose score is 0",
        "A tile is filled up with zeros, and exp(0) is not 0. Does the mask hide those rows?",
        [](const Problem& p, size_t row) { return p.causal ? row + 1 : whole_tiles(p.length); }},
    Mistake{"under the causal mask, a query does not see its own key",
            "Query 0 then sees no key at all. Is the comparison `<` or `<=`?",
            [](const Problem& p, size_t row) { return p.causal ? row : p.length; }},
    Mistake{"under the causal mask, a query sees the later keys of its own tile",
            "Ending the loop hides only whole tiles. What hides single keys?",
            [](const Problem& p, size_t row) {
              return p.causal ? std::min(whole_tiles(row + 1), p.length) : p.length;
            }},
    Mistake{"under the causal mask, the tile on the diagonal is skipped",
            "The last query of a block sees the keys up to its own. Where does that tile end?",
            [](const Problem& p, size_t row) { return p.causal ? row / kTile * kTile : p.length; }},
    Mistake{"later keys are hidden, although `causal` is false",
            "Without the causal mask, every query sees every key of its head.",
            [](const Problem&, size_t row) { return row + 1; }},
    Mistake{"later tiles of keys are skipped, although `causal` is false",
            "Without the causal mask, every query sees every key of its head.",
            [](const Problem& p, size_t row) {
              return p.causal ? row + 1 : std::min(whole_tiles(row + 1), p.length);
            }},
    Mistake{.message = "the sums are not rescaled when the maximum grows",
            .nudge = kRescaleNudge,
            .keeps_old_sums = true},
    Mistake{.message = "the total is not rescaled when the maximum grows",
            .nudge = kRescaleNudge,
            .keeps_old_total = true},
    Mistake{.message = "neither the sums nor the total are rescaled when the maximum grows",
            .nudge = "Is the factor made from the old maximum, before the new one replaces it?",
            .keeps_old_sums = true,
            .keeps_old_total = true},
    Mistake{.message = "each lane subtracts a maximum of its own",
            .nudge = "The product with the values adds up the weights of four lanes, so they must "
                     "agree on the query's maximum.",
            .own_max = true},
    Mistake{.message = "each lane divides by the total of its own weights only",
            .nudge = "A query's weights are spread over four lanes.",
            .own_total = true},
    Mistake{.message = "each query's factor scales a column of the sums, and not its own row",
            .nudge = "The sums have a row for each query. Do the factors stand as a column?",
            .scales_columns = true}};

size_t lane_of(size_t column) { return column / 2 % kLanesPerRow; }

// What a query of the first head rescales by, at the tile of keys that starts at `first`.
double factor_of(const Problem& problem, size_t row, size_t first) {
  if (first == 0 || row >= problem.length) return 1;
  std::vector<double> scores = problem.scores(row, problem.keys_seen(row));
  const auto max_before = [&](size_t end) {
    scores.resize(std::min(end, scores.size()));
    return *std::ranges::max_element(scores);
  };
  const double new_max = max_before(first + kTile);
  return std::exp(max_before(first) - new_max);
}

// One query of the first head, tile by tile as the kernel does it.
Row result_with(const Mistake& mistake, const Problem& problem, size_t row) {
  const std::vector<double> scores = problem.scores(
      row, mistake.keys_seen != nullptr ? mistake.keys_seen(problem, row) : problem.keys_seen(row));
  Row sums{};
  std::array<double, kLanesPerRow> totals{};
  std::array<double, kLanesPerRow> maxima{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (size_t first = 0; first < scores.size(); first += kTile) {
    const size_t end = std::min(first + kTile, scores.size());
    const auto before = maxima;
    for (size_t key = first; key < end; ++key)
      maxima[lane_of(key)] = std::max(maxima[lane_of(key)], scores[key]);
    if (!mistake.own_max) maxima.fill(*std::ranges::max_element(maxima));
    const auto factor = [&](size_t lane) { return std::exp(before[lane] - maxima[lane]); };
    for (size_t i = 0; i < kHeadSize && !mistake.keeps_old_sums; ++i) {
      sums[i] *= mistake.scales_columns ? factor_of(problem, row / kTile * kTile + i, first)
                                        : factor(lane_of(i));
    }
    for (size_t i = 0; i < kLanesPerRow && !mistake.keeps_old_total; ++i) totals[i] *= factor(i);
    for (size_t key = first; key < end; ++key) {
      const double weight = std::exp(scores[key] - maxima[lane_of(key)]);
      totals[lane_of(key)] += weight;
      for (size_t i = 0; i < kHeadSize && key < problem.length; ++i)
        sums[i] += weight * problem.v[key * kHeadSize + i];
    }
  }
  const double total = totals[0] + totals[1] + totals[2] + totals[3];
  for (size_t i = 0; i < kHeadSize; ++i) sums[i] /= mistake.own_total ? totals[lane_of(i)] : total;
  return sums;
}

void name_the_mistake(Case& c, const Problem& problem, const std::vector<Half>& out) {
  const auto gives_these_results = [&](const Mistake& mistake) {
    constexpr size_t kRowsApart = 7;
    for (size_t row = 0; row < problem.length; row += kRowsApart) {
      const Row result = result_with(mistake, problem, row);
      for (size_t i = 0; i < kHeadSize; ++i) {
        const double got = out[row * kHeadSize + i];
        if (!std::isfinite(got) && !std::isfinite(result[i])) continue;
        if (!(std::abs(got - result[i]) <= 0.002 * (1 + std::abs(result[i])))) return false;
      }
    }
    return true;
  };
  const auto* found = gives_these_results({})
                          ? kMistakes.end()
                          : std::ranges::find_if(kMistakes, gives_these_results);
  if (found != kMistakes.end()) {
    c.require(false, found->message, found->nudge);
  } else if (c.has("spread") || c.has("centre")) {
    c.require(
        std::ranges::all_of(out, [](double result) { return std::isfinite(result); }),
        "with scores that are a hundred or more from 0, some results are NaN or infinite",
        "No weight or factor overflows if the maximum is taken along the query's own row, "
        "over this tile and all earlier ones, and starts from nothing larger than minus infinity.");
  }
}

}  // namespace

void run_case(Case& c) {
  const Problem problem(c, c.integer("centre", 0), c.integer("spread", 2));
  const auto& [heads, length, causal, q, k, v] = problem;
  const auto out = c.output<Half>("out", q.size(), {.columns = kHeadSize});

  c.call("launch_attention", q, k, v, out, heads, length, kHeadSize, causal);

  if (c.simulated() && heads > 0) name_the_mistake(c, problem, c.read(out));
  size_t latest_row = SIZE_MAX;
  std::vector<double> weights;
  c.expect(out, [&](size_t i) {
    const size_t row = i / kHeadSize;
    if (row != latest_row) weights = softmax(problem.scores(row, problem.keys_seen(row)));
    latest_row = row;
    const size_t first = (row - row % problem.length) * kHeadSize + i % kHeadSize;
    double sum = 0;
    double size = 0;
    for (size_t key = 0; key < weights.size(); ++key) {
      const double term = weights[key] * problem.v[first + key * kHeadSize];
      sum += term;
      size += std::abs(term);
    }
    // Each weight is rounded to a half, and so is the result. A tiny weight may become zero.
    return within(sum, rounded<Half>(sum, 2, size).error + 1e-5);
  });
}
