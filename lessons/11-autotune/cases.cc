#include <warpschool/lesson.h>

#include <algorithm>
#include <array>

using namespace warpschool::lesson;

namespace {

// As in kernel.cu.
constexpr int kConfigCount = 4;
constexpr int kTrials = 5;

// The totals start far from zero and the terms are positive, so a lost or repeated sum shows.
struct Matrix {
  Matrix(Case& c, size_t rows, size_t columns)
      : rows(rows),
        columns(columns),
        x(c.input("x", c.random<float>(rows * columns, 0.5, 1), {.columns = columns})),
        out(c.in_out("out", c.random<float>(columns, -200, -100))) {}

  double column_sum(size_t column) const {
    double sum = 0;
    for (size_t row = 0; row < rows; ++row) sum += x[row * columns + column];
    return sum;
  }

  void expect_one_sum(Case& c) const {
    c.expect(out, [&](size_t column) {
      const double sum = column_sum(column);
      return rounded(out[column] + sum, 2 + std::sqrt(rows), sum - out[column]);
    });
  }

  size_t rows, columns;
  Buffer<float> x, out;
};

// Over the lesson's searches, each pair of the winner's trials is disturbed once.
constexpr std::array<std::pair<int, int>, 10> kDisturbedPairs{
    {{0, 3}, {3, 4}, {1, 2}, {0, 1}, {2, 4}, {0, 4}, {2, 3}, {0, 2}, {1, 3}, {1, 4}}};

int winner_of(int search) { return (2 + 3 * search) % kConfigCount; }

// Milliseconds for each trial of each configuration. One loser is never disturbed, so it wins if
// accidents count. The others have the slowest trials of all.
std::vector<float> script_for(Case& c, int search) {
  const int winner = winner_of(search);
  const auto [first, second] = kDisturbedPairs.at(search);
  const double fastest = winner % 2 == 0 ? 0.2 : 3000;
  std::vector<float> script;
  for (int config = 0; config < kConfigCount; ++config) {
    const bool is_steady = config == (winner + 1 + search % 3) % kConfigCount;
    const double usual = fastest * (config == winner ? 1 : c.uniform(1.2, is_steady ? 1.3 : 2));
    for (int trial = 0; trial < kTrials; ++trial) {
      const bool disturbed =
          !is_steady && (trial == first || (config == winner && trial == second));
      script.push_back(static_cast<float>(usual * (disturbed ? 20 : c.uniform(1, 1.05))));
    }
  }
  return script;
}

std::string trials_of(const std::vector<float>& script, int config) {
  std::string text = "Configuration " + std::to_string(config) + " took ";
  for (int trial = 0; trial < kTrials; ++trial) {
    text += trial == 0 ? "" : ", ";
    text += std::to_string(std::lround(1000 * script[config * kTrials + trial]));
  }
  return text + " us.";
}

// Names the two usual ways to spoil `out`, which a plain comparison would show only as numbers.
bool trials_left_no_trace(Case& c, const Matrix& matrix) {
  const std::vector<float> totals = c.read(matrix.out);
  for (size_t column = 0; column < totals.size(); ++column) {
    const double sum = matrix.column_sum(column);
    const double added = (totals[column] - matrix.out[column]) / sum;
    const bool erased = std::abs(totals[column] - sum) < 1e-3;
    const bool repeated = added > 1.5 && std::abs(added - std::round(added)) < 1e-3;
    if (!erased && !repeated) continue;
    const std::string element = "out[" + std::to_string(column) + "]";
    return c.require(!erased, "the search erased the total in " + element,
                     "The caller's totals did not start at zero.") &&
           c.require(!repeated,
                     "one call added its sum to " + element + " " +
                         std::to_string(std::lround(added)) + " times",
                     column == 0 ? "A trial is a real launch. What does it leave behind?"
                                 : "The first total is right. Do your copies count bytes?");
  }
  return true;
}

// Three trials of each configuration are the fewest that two accidents cannot spoil.
bool trials_really_ran(Case& c, const Matrix& matrix) {
  constexpr size_t kFewestLaunches = 3 * kConfigCount + 1;
  const size_t each = sizeof(float) * (matrix.x.size() + matrix.out.size());
  return !c.simulated() ||
         c.require(c.measure("global_load_bytes") >= static_cast<double>(kFewestLaunches * each),
                   "the search did not run its trials on the caller's matrix",
                   "A time means something only if it comes from a launch on the real problem.");
}

struct Step {
  int rows, columns;
  int search;  // The one that is made for this shape.
  bool is_new;
};

bool run_step(Case& c, uint64_t tuner, const Step& step) {
  const Matrix matrix(c, step.rows, step.columns);
  const auto spare = c.scratch<float>("spare", step.columns);
  std::vector<float> script = script_for(c, step.search);
  const int winner = winner_of(step.search);
  std::vector<int> readings(kConfigCount);

  const int chosen = c.call<int>("launch_tuned", tuner, matrix.x, matrix.out, step.rows,
                                 step.columns, spare, script, readings);

  const bool searched = std::ranges::any_of(readings, [](int count) { return count > 0; });
  const std::string shape = std::to_string(step.rows) + " x " + std::to_string(step.columns);
  const bool right =
      c.require(searched || !step.is_new, "no search was made for the new shape " + shape,
                "The key took it for an earlier one. Which arguments can change the winner?") &&
      c.require(!searched || step.is_new, "a second search was made for the shape " + shape,
                "Only the arrays and their contents were new. Can they change the winner?") &&
      (!searched || trials_really_ran(c, matrix)) &&
      c.require(chosen >= 0 && chosen < kConfigCount, "the tuner chose no configuration") &&
      c.require(chosen == winner,
                "the tuner chose configuration " + std::to_string(chosen) + ", and " +
                    std::to_string(winner) + " is faster",
                trials_of(script, chosen) + " " + trials_of(script, winner)) &&
      trials_left_no_trace(c, matrix);
  if (right) matrix.expect_one_sum(c);
  return right;
}

// Each run has a tuner of its own, so no case sees another's cache. Among the shapes are pairs with
// the same rows, columns, sum, difference, product and quotient.
void run_tuner(Case& c, int rows, int columns) {
  const int first = c.integer("first_search", 0);
  const std::array<Step, 9> steps{{{rows + 1, columns + 1, first, true},
                                   {rows + 1, columns + 1, first, false},
                                   {rows, columns, first + 1, true},
                                   {columns, rows, first + 2, true},
                                   {rows + 1, columns, first + 3, true},
                                   {rows, columns + 2, first + 4, true},
                                   {2 * rows, 2 * columns, first + 5, true},
                                   {rows, columns, first + 1, false},
                                   {columns, rows, first + 2, false}}};
  const auto tuner = c.call<uint64_t>("create_tuner");
  for (const Step& step : steps) {
    if (step.search < std::ssize(kDisturbedPairs) && !run_step(c, tuner, step)) break;
  }
  c.call("destroy_tuner", tuner);
}

}  // namespace

void run_case(Case& c) {
  const int rows = c.integer("rows");
  const int columns = c.integer("columns");
  if (!c.has("block_size")) {
    run_tuner(c, rows, columns);
    return;
  }
  const Matrix matrix(c, rows, columns);
  c.call("launch_with", matrix.x, matrix.out, rows, columns, c.integer("block_size"),
         c.integer("stages"));
  matrix.expect_one_sum(c);
}
