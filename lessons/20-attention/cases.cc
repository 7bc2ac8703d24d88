#include <algorithm>
#include <array>

#include "known_mistakes.h"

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

  Row query(size_t row) const {
    Row elements{};
    for (size_t i = 0; i < kHeadSize; ++i) elements[i] = q[row * kHeadSize + i];
    return elements;
  }

  double score(const Row& elements, size_t key_row) const {
    double sum = 0;
    for (size_t i = 0; i < kHeadSize; ++i) sum += elements[i] * k[key_row * kHeadSize + i];
    return sum / std::sqrt(kHeadSize);
  }

  // Those of one query, with the first `keys` keys of its head.
  std::vector<double> scores(size_t row, size_t keys) const {
    const Row elements = query(row);
    std::vector<double> all(keys);
    for (size_t key = 0; key < std::min(keys, length); ++key)
      all[key] = score(elements, row - row % length + key);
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
  bool max_of_column = false;
  bool forgets_max = false;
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
    Mistake{"the row just past `length` takes part, as a key whose score is 0",
            "The last key is `length - 1`. Is the comparison `<` or `<=`?",
            [](const Problem& p, size_t row) {
              return p.causal ? row + 1 : std::min(p.length + 1, whole_tiles(p.length));
            }},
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
            .scales_columns = true},
    Mistake{.message = "each query gets the maximum of a column of scores, and not of its own row",
            .nudge = "That shows only with large scores, when a weight overflows. A query is a row "
                     "of the scores. Which axis runs along it?",
            .max_of_column = true},
    Mistake{.message = "only the last tile of keys counts, as if there had been none before it",
            .nudge = "While the summary's maximum is minus infinity, the factor is 0. Where is the "
                     "new maximum kept for the next step?",
            .forgets_max = true}};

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

// The largest score of one key, with the tile of queries that `row` is in.
double column_max(const Problem& problem, size_t row, size_t key) {
  const size_t first = row / kTile * kTile;
  double max = -HUGE_VAL;
  for (size_t query = first; query < first + kTile && key < problem.length; ++query) {
    if (key >= (problem.causal ? query + 1 : problem.length)) continue;
    max = std::max(max, query < problem.length ? problem.score(problem.query(query), key) : 0);
  }
  return max;
}

// One query of the first head, tile by tile as the kernel does it.
Row result_with(const Mistake& mistake, const Problem& problem, size_t row) {
  const std::vector<double> scores = problem.scores(
      row, mistake.keys_seen != nullptr ? mistake.keys_seen(problem, row) : problem.keys_seen(row));
  Row sums{};
  std::array<float, kLanesPerRow> totals{};
  std::array<double, kLanesPerRow> maxima{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  for (size_t first = 0; first < scores.size(); first += kTile) {
    const size_t end = std::min(first + kTile, scores.size());
    if (mistake.forgets_max) maxima.fill(-HUGE_VAL);
    const auto before = maxima;
    for (size_t key = first; key < end; ++key)
      maxima[lane_of(key)] = std::max(maxima[lane_of(key)], scores[key]);
    if (!mistake.own_max) maxima.fill(*std::ranges::max_element(maxima));
    if (mistake.max_of_column)
      maxima.fill(std::max(before[0], column_max(problem, row, first + row % kTile)));
    const auto factor = [&](size_t lane) { return std::exp(before[lane] - maxima[lane]); };
    for (size_t i = 0; i < kHeadSize && !mistake.keeps_old_sums; ++i) {
      sums[i] *= mistake.scales_columns ? factor_of(problem, row / kTile * kTile + i, first)
                                        : factor(lane_of(i));
    }
    for (size_t i = 0; i < kLanesPerRow && !mistake.keeps_old_total; ++i) totals[i] *= factor(i);
    for (size_t key = first; key < end; ++key) {
      const double weight = std::exp(scores[key] - maxima[lane_of(key)]);
      totals[lane_of(key)] += weight;
      const double as_half = Half(weight);
      for (size_t i = 0; i < kHeadSize && key < problem.length; ++i)
        sums[i] += as_half * problem.v[key * kHeadSize + i];
    }
  }
  const double total = totals[0] + totals[1] + totals[2] + totals[3];
  for (size_t i = 0; i < kHeadSize; ++i) sums[i] /= mistake.own_total ? totals[lane_of(i)] : total;
  return sums;
}

// A sample of the first head's rows is enough to tell the mistakes apart.
bool is_sampled(const Problem& problem, size_t row) { return row < problem.length && row % 7 == 0; }

Expected nearly(double result) { return within(result, 0.002 * (1 + std::abs(result))); }

KnownMistakes<Half>::Formula played(const Mistake& mistake, const Problem& problem) {
  return [&problem, mistake, result = Row{}, latest_row = SIZE_MAX](size_t i) mutable {
    const size_t row = i / kHeadSize;
    if (!is_sampled(problem, row)) return anything();
    if (std::exchange(latest_row, row) != row) result = result_with(mistake, problem, row);
    return nearly(result[i % kHeadSize]);
  };
}

// The right results, with each row scaled so that its largest one is the student's.
KnownMistakes<Half>::Formula with_any_total(const Problem& problem, const std::vector<Half>& out) {
  return [&, result = Row{}, latest_row = SIZE_MAX](size_t i) mutable {
    const size_t row = i / kHeadSize;
    if (!is_sampled(problem, row)) return anything();
    if (std::exchange(latest_row, row) != row) {
      result = result_with({}, problem, row);
      const auto largest = std::ranges::max_element(result, {}, [](double x) { return x * x; });
      const double factor = out[row * kHeadSize + (largest - result.begin())] / *largest;
      for (double& element : result) element *= factor > 0.01 ? factor : 1;
    }
    return nearly(result[i % kHeadSize]);
  };
}

void name_the_mistake(Case& c, const Problem& problem, const Buffer<Half>& out) {
  KnownMistakes mistakes(c, out, played({}, problem));
  if (!mistakes.may_name_one()) return;
  const std::vector<Half> results = c.read(out);
  const auto is_finite = [](double result) { return std::isfinite(result); };
  const bool has_large_scores = c.has("spread") || c.has("centre");
  // Results that are all NaN would fit many mistakes.
  if (std::ranges::any_of(results, is_finite)) {
    for (const Mistake& mistake : kMistakes)
      mistakes.test(played(mistake, problem), mistake.message, mistake.nudge);
  } else if (!has_large_scores && c.measure("global_store_bytes") > 0) {
    c.require(false, "every result is NaN or infinite",
              "In the first step the old maximum is minus infinity. Is the factor 0 then, or is it "
              "upside down? And does each query see at least one key?");
  }
  if (std::ranges::all_of(results, is_finite)) {
    mistakes.test(with_any_total(problem, results),
                  "each query's sums are right, but they are divided by a wrong total",
                  "The total must add up the weights of just this query, each of them once.");
  } else if (has_large_scores && mistakes.may_name_one()) {
    c.require(
        false, "with scores that are a hundred or more from 0, some results are NaN or infinite",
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

  name_the_mistake(c, problem, out);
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
