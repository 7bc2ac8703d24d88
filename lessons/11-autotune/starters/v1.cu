// Lesson 11: add each column's sum to `out`, in whichever way is fastest for the matrix's shape.
#include <algorithm>
#include <vector>

struct Problem {
  const float* x;  // rows x columns, one row after another.
  float* out;      // One running total for each column.
  int rows, columns;
};

// A thread owns one column, and loads each element kStages rows before it needs it.
template <int kStages>
__global__ void add_column_sums(Problem problem) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  /*[guard mask]*/ if (column >= problem.columns) return; /*[end]*/
  const auto load = [&](int row) {
    return row < problem.rows ? problem.x[size_t(row) * problem.columns + column] : 0.0f;
  };

  float staged[kStages];
#pragma unroll
  for (int stage = 0; stage < kStages; ++stage) staged[stage] = load(stage);

  float sum = 0.0f;
#pragma unroll 1
  for (int row = 0; row < problem.rows; row += kStages) {
#pragma unroll
    for (int stage = 0; stage < kStages; ++stage) {
      sum += staged[stage];
      staged[stage] = load(row + stage + kStages);
    }
  }
  problem.out[column] += sum;
}

struct Config {
  int block_size, stages;  // A block has block_size columns, and one thread for each.
};
constexpr int kConfigCount = 4;
constexpr Config kConfigs[kConfigCount] = {{256, 1}, {256, 8}, {64, 32}, {1024, 8}};
constexpr int kTrials = 5;

void launch(Config config, Problem problem) {
  /*[guard empty]*/ if (problem.columns == 0) return; /*[end]*/
  // TODO: the fewest blocks that cover all the columns in this configuration.
  const int blocks = /*[blank blocks]*/ ______ /*[end]*/;
  switch (config.stages) {
    case 1: return add_column_sums<1><<<blocks, config.block_size>>>(problem);
    case 8: return add_column_sums<8><<<blocks, config.block_size>>>(problem);
    case 32: return add_column_sums<32><<<blocks, config.block_size>>>(problem);
  }
}

// Replaces lesson 08's timer. The kernel really runs, and the grader says how long it took.
struct Clock {
  const float* script;  // The prepared times.
  int* readings;        // How many of them each configuration has used.

  float milliseconds(int config, Problem problem) {
    launch(kConfigs[config], problem);
    return script[config * kTrials + readings[config]++ % kTrials];
  }
};

// Returns the index of the fastest configuration, and leaves `out` unchanged.
// `spare` is device memory as large as `out`, with nothing in it yet.
int search(Problem problem, float* spare, Clock clock) {
  // TODO: prepare for the trials.
  /*[blank prepare]*/ ______ /*[end]*/

  float scores[kConfigCount];
  for (int config = 0; config < kConfigCount; ++config) {
    float times[kTrials];
    for (float& time : times) {
      time = clock.milliseconds(config, problem);
      // TODO: undo the trial.
      /*[blank undo]*/ ______ /*[end]*/
    }
    // TODO: set scores[config] to a time that two slow trials cannot change.
    /*[blank score]*/ ______ /*[end]*/
  }
  return std::min_element(scores, scores + kConfigCount) - scores;
}

class Tuner {
 public:
  int best_config(Problem problem, float* spare, Clock clock) {
    for (const auto& [seen, config] : cache_) {
      // TODO: true if `seen` and `problem` have the same key.
      const bool same_key = /*[blank key]*/ ______ /*[end]*/;
      if (same_key) return config;
    }
    cache_.emplace_back(problem, search(problem, spare, clock));
    return cache_.back().second;
  }

 private:
  std::vector<std::pair<Problem, int>> cache_;
};

extern "C" Tuner* create_tuner() { return new Tuner; }
extern "C" void destroy_tuner(Tuner* tuner) { delete tuner; }

// Returns the index of the configuration that did the work.
extern "C" int launch_tuned(Tuner* tuner, const float* x, float* out, int rows, int columns,
                            float* spare, const float* script, int* readings) {
  const Problem problem{x, out, rows, columns};
  const int config = tuner->best_config(problem, spare, {script, readings});
  launch(kConfigs[config], problem);
  return config;
}

// `stages` is 1, 8 or 32.
extern "C" void launch_with(const float* x, float* out, int rows, int columns, int block_size,
                            int stages) {
  launch({block_size, stages}, {x, out, rows, columns});
}
