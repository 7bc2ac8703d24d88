// The attention of attention.cu with TMA and wgmma. It needs sm_90a.
//
// As in matmul_wgmma.cu, a block stays on its SM, and one thread keeps rings of tiles full. What is
// new is the softmax, during which the tensor cores must not rest. A consumer, which is a warpgroup
// with 64 queries, starts the scores of one tile of keys together with the output of the tile
// before, and does the softmax of the first while the second runs. The other consumers' products
// fill the rest of that time.
#include "tuned_attention.cuh"
#include "tuned_hopper.cuh"
#include "tuned_mma.cuh"

namespace {

using namespace hopper;
using namespace tuned;

constexpr int kKeys = 128;  // In a tile.
constexpr int kStages = 2;

// A head of 64 has as many exponentials for half the products, so a third consumer can pay. Each
// then has too few registers to keep its queries, and wgmma reads them from shared memory.
template <int kSize, int kConsumers>
struct Tiling {
  static constexpr int kHeadSize = kSize;
  static constexpr int kQueries = kConsumers * kGroupRows;
  static constexpr int kConsumerWarps = kConsumers * kGroupWarps;
  static constexpr int kThreads = (kConsumers + 1) * kGroupThreads;
  static constexpr int kProducerRegisters = kConsumers == 2 ? 40 : 32;
  static constexpr int kConsumerRegisters = kConsumers == 2 ? 232 : 160;
  static constexpr bool kKeepsQueries = kConsumers == 2;

  using QueryTile = PanelTile<kQueries, kHeadSize>;
  using KeyTile = PanelTile<kKeys, kHeadSize>;  // Of values too.
};

template <class T>
struct Shared {
  Ring<typename T::QueryTile, 1> q;
  Ring<typename T::KeyTile, kStages> k, v;
  Outbox<T::kHeadSize> outboxes[T::kConsumerWarps];
};

struct Attention {
  CUtensorMap q, k, v, out;
  AttentionShape shape;
};

template <class T>
__device__ int key_tiles(const AttentionShape& shape, int first_query) {
  return ceil_div(shape.end_of_keys(first_query + T::kQueries - 1), kKeys);
}

// Loads in the order of use, in which the keys are a tile ahead of the values.
template <class T>
__device__ void produce(Shared<T>& shared, const Attention& work) {
  unsigned query_turn = 0;
  unsigned key_turn = 0;
  work.shape.for_my_tiles<T::kQueries>([&](int head, int first_query) {
    const auto load = [head](auto& ring, unsigned turn, const CUtensorMap& from, int row) {
      ring.fill(turn, [&](auto& tile, Barrier& full) { tile.load(from, {head, row, 0}, full); });
    };
    const int tiles = key_tiles<T>(work.shape, first_query);
    load(shared.k, key_turn, work.k, 0);
    load(shared.q, query_turn++, work.q, first_query);
#pragma unroll 1
    for (int tile = 0; tile < tiles; ++tile, ++key_turn) {
      if (tile + 1 < tiles) load(shared.k, key_turn + 1, work.k, (tile + 1) * kKeys);
      load(shared.v, key_turn, work.v, tile * kKeys);
    }
  });
}

// A warp's queries, from their arrival until the last scores are complete.
template <class T>
class Queries {
 public:
  __device__ Queries(Ring<typename T::QueryTile, 1>& ring, unsigned turn, int warp)
      : ring_(ring), tile_(ring.wait_until_full(turn)), turn_(turn), warp_(warp) {
    if constexpr (T::kKeepsQueries) {
      const unsigned lane = threadIdx.x % kWarpSize;
#pragma unroll
      for (int col = 0; col < T::kHeadSize; col += 16) {
        const auto& panel = tile_.panels[col / kPanelCols];
        const unsigned at =
            panel.index(warp * kWarpRows + lane % 16, col % kPanelCols + lane / 16 * kChunk);
        load_square<false>(squares_[col / 16], &panel.at[at]);
      }
      pin(squares_);
      fence_async_proxy();  // These reads come before TMA's next write.
      ring_.release(turn_);
    }
  }

  // Starts scores = Q K'.
  __device__ void start_scores(float (&scores)[kKeys / 2], const typename T::KeyTile& keys) const {
    begin_products(scores);
#pragma unroll
    for (int col = 0; col < T::kHeadSize; col += 16) {
      if constexpr (T::kKeepsQueries) {
        wgmma<kAlongRows>(scores, squares_[col / 16], keys.descriptor(0, col), col > 0);
      } else {
        const uint64_t queries = tile_.descriptor(warp_ / kGroupWarps * kGroupRows, col);
        wgmma<kAlongRows>(scores, queries, keys.descriptor(0, col), col > 0);
      }
    }
    commit_products();
  }

  __device__ void finish() const {
    if constexpr (!T::kKeepsQueries) ring_.release(turn_);
  }

 private:
  Ring<typename T::QueryTile, 1>& ring_;
  const typename T::QueryTile& tile_;
  unsigned turn_;
  int warp_;
  unsigned squares_[T::kHeadSize / 16][4];
};

template <class T>
__device__ void consume(Shared<T>& shared, const Attention& work, int warp) {
  float scores[kKeys / 2] = {};
  unsigned query_turn = 0;
  unsigned key_turn = 0;
  work.shape.for_my_tiles<T::kQueries>([&](int head, int first_query) {
    const int tiles = key_tiles<T>(work.shape, first_query);
    const int my_first_query = first_query + warp * kWarpRows;
    const Queries<T> queries(shared.q, query_turn++, warp);
    RunningSoftmax<T::kHeadSize> softmax;
    unsigned weights[kKeys / 16][4];
    float out[T::kHeadSize / 2] = {};

    // A tile's three steps after its scores.
    const auto exponentiate = [&](int tile) {
      shared.k.release(key_turn);
      work.shape.mask(scores, my_first_query, tile * kKeys);
      softmax.exponentiate(scores);
    };
    const auto round_weights = [&](int tile) {
      wait_for_products<0>(out);  // The tile before needs its weights and values no more.
      if (tile > 0) shared.v.release(key_turn - 1);
      round_to_squares(weights, scores);
    };
    const auto start_output = [&](const typename T::KeyTile& values) {
      softmax.rescale(out);
      begin_products(out, weights);
#pragma unroll
      for (int key = 0; key < kKeys; key += 16) {
        wgmma<kDownColumns>(out, weights[key / 16], values.descriptor(key, 0), true);
      }
      commit_products();
    };

    queries.start_scores(scores, shared.k.wait_until_full(key_turn));
    wait_for_products<0>(scores);
    exponentiate(0);
    // The loop ends with the softmax, and waits for the output when it starts again. If the two
    // were in one straight piece of code, ptxas would move the wait up, and nothing would overlap.
#pragma unroll 1
    for (int tile = 0; tile + 1 < tiles; ++tile) {
      const auto& next_keys = shared.k.wait_until_full(key_turn + 1);
      const auto& values = shared.v.wait_until_full(key_turn);
      round_weights(tile);
      queries.start_scores(scores, next_keys);
      start_output(values);
      ++key_turn;
      wait_for_products<1>(scores);
      exponentiate(tile + 1);
    }
    queries.finish();
    round_weights(tiles - 1);
    start_output(shared.v.wait_until_full(key_turn));
    wait_for_products<0>(out);
    shared.v.release(key_turn++);

    softmax.normalise(out);
    unsigned results[T::kHeadSize / 16][4];
    round_to_squares(results, out);
    shared.outboxes[warp].send_all(work.out, {head, my_first_query, 0}, results);
  });
  shared.outboxes[warp].close();
}

template <class T>
__global__ void __launch_bounds__(T::kThreads, 1)
    attention(const __grid_constant__ Attention work) {
  extern __shared__ __align__(1024) char memory[];
  Shared<T>& shared = *reinterpret_cast<Shared<T>*>(memory);
  if (threadIdx.x == 0) {
    shared.q.init(T::kConsumerWarps);
    shared.k.init(T::kConsumerWarps);
    shared.v.init(T::kConsumerWarps);
  }
  publish_barriers();

  const int warp = warp_index();
  if (warp >= T::kConsumerWarps) {
    give_registers<T::kProducerRegisters>();
    if (threadIdx.x == T::kConsumerWarps * kWarpSize) produce(shared, work);
  } else {
    take_registers<T::kConsumerRegisters>();
    consume(shared, work, warp);
  }
}

template <class T>
void launch(const __half* q, const __half* k, const __half* v, __half* out, AttentionShape shape) {
  const auto map = [&](const __half* data, int panel_rows) {
    return tensor_map(data, shape.heads, shape.length, T::kHeadSize, T::kHeadSize * sizeof(__half),
                      panel_rows);
  };
  const Attention work{map(q, T::kQueries), map(k, kKeys), map(v, kKeys), map(out, kWarpRows),
                       shape};
  const int blocks = min(shape.heads * shape.jobs_per_head(T::kQueries), multiprocessors());
  constexpr int kBytes = sizeof(Shared<T>);
  cudaFuncSetAttribute(attention<T>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  attention<T><<<blocks, T::kThreads, kBytes>>>(work);
}

// The scores that the busiest SM computes, hidden ones included.
template <class T>
double scores_per_sm(AttentionShape shape) {
  const int jobs = ceil_div(shape.heads * shape.jobs_per_head(T::kQueries), multiprocessors());
  return 1.0 * jobs * T::kQueries * (shape.length + (shape.causal ? T::kQueries : 0));
}

void launch_for_64(const __half* q, const __half* k, const __half* v, __half* out,
                   AttentionShape shape) {
  using Two = Tiling<64, 2>;
  using Three = Tiling<64, 3>;
  constexpr double kGainOfThree = 1.12;  // On an H100, with every SM busy.
  const bool three = scores_per_sm<Three>(shape) < kGainOfThree * scores_per_sm<Two>(shape);
  (three ? launch<Three> : launch<Two>)(q, k, v, out, shape);
}

}  // namespace

extern "C" void launch_attention_wgmma(const __half* q, const __half* k, const __half* v,
                                       __half* out, int heads, int length, int head_size,
                                       bool causal) {
  launch_for_head_size(launch_for_64, launch<Tiling<128, 2>>, q, k, v, out, head_size,
                       {heads, length, causal});
}
