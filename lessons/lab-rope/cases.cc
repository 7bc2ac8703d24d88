#include <numbers>

#include "known_mistakes.h"

using namespace warpschool::lesson;

// The angles are random, so that the tables cannot be guessed, and a wrong entry shows. The buffer
// that `shifted` counts to, from 1, starts one element past a 16-byte boundary.
void run_case(Case& c) {
  const size_t tokens = c.integer("tokens");
  const size_t heads = c.integer("heads");
  const size_t head_size = c.integer("head_size");
  const size_t pairs = head_size / 2;
  const auto shift = [&](int buffer) -> size_t { return c.integer("shifted", 0) == buffer; };

  std::vector<Half> cosine_table(tokens * pairs);
  std::vector<Half> sine_table(tokens * pairs);
  for (size_t i = 0; i < tokens * pairs; ++i) {
    const double angle = c.uniform(0, 2 * std::numbers::pi);
    cosine_table[i] = Half(std::cos(angle));
    sine_table[i] = Half(std::sin(angle));
  }
  const auto x = c.in_out("x", c.random<Half>(tokens * heads * head_size, -4, 4),
                          {.columns = head_size, .shift = shift(1)});
  const auto cosines =
      c.input("cosines", std::move(cosine_table), {.columns = pairs, .shift = shift(2)});
  const auto sines = c.input("sines", std::move(sine_table), {.columns = pairs, .shift = shift(3)});

  c.call("launch_rope", x, cosines, sines, tokens, heads, head_size);

  const auto angle_of = [&](size_t i) { return i / head_size / heads * pairs + i % pairs; };
  const auto rotated = [&](size_t i, double partner) {
    const double kept = x[i] * cosines[angle_of(i)];
    const double added = partner * sines[angle_of(i)];
    return rounded<Half>(kept + added, 2, std::abs(kept) + std::abs(added));
  };
  const auto is_u = [&](size_t i) { return i % head_size < pairs; };
  const auto right = [&](size_t i) { return rotated(i, is_u(i) ? -x[i + pairs] : x[i - pairs]); };

  KnownMistakes(c, x, right)
      .test(
          [&](size_t i) {
            return is_u(i) ? right(i) : within(rotated(i, right(i - pairs).value).value, 0.02);
          },
          "each new v is computed from the new u, and should be computed from the old one",
          "Load both elements into local variables, and do not change those.");
  c.expect(x, right);
}
