#include "testing/probes/random_kernel.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <array>

#include "testing/probes/values.h"

namespace warpschool::probes {
namespace {

constexpr unsigned kVariables = 6;
constexpr unsigned kBlocks = 2;
constexpr unsigned kMaxDepth = 4;

// In these templates {d}, {a}, {b} and {c} are random variables, {k} is a random constant and {s}
// a small one. {mask} names the lanes that took the same branches, of which some may have exited.

constexpr std::string_view kPrologue =
    R"(.reg .b32 %v<6>, %t<3>, %mask<6>, %trips<6>, %lane, %base, %mine;
.reg .b64 %slot, %wide;
.reg .f32 %f;
.reg .pred %p, %q;
.shared .align 4 .b32 cells[129];
mad.wide.u32 %slot, %id, 48, %data;
mov.u32 %lane, %laneid;
mov.u32 %base, cells;
mov.u32 %t0, %tid.x;
mad.lo.u32 %mine, %t0, 4, %base;
st.shared.b32 [%mine], %id;
setp.eq.u32 %p, %t0, 0;
@%p st.shared.b32 [cells+512], 0;
bar.sync 0;
vote.sync.ballot.b32 %mask0, 1, -1;
)";

constexpr auto kArithmetic = std::to_array<std::string_view>({
    "mad.lo.u32 {d}, {d}, 0x9e3779b1, {a};",
    "shf.l.wrap.b32 %t0, {a}, {b}, {c}; xor.b32 {d}, {d}, %t0; add.u32 {d}, {d}, {k};",
    "mul.hi.s32 %t0, {a}, {k}; sub.u32 {d}, {d}, %t0;",
    "or.b32 %t0, {b}, 1; shr.u32 %t0, %t0, {s}; rem.u32 %t0, {a}, %t0; add.u32 {d}, {d}, %t0;",
    "mul.wide.u32 %wide, {a}, {k}; mov.b64 {{%t0, %t1}}, %wide; lop3.b32 {d}, {d}, %t0, %t1, 0x96;",
    "setp.lt.s32 %p, {a}, {b}; @%p add.u32 {d}, {d}, {c}; @!%p xor.b32 {d}, {d}, {k};",
    "cvt.rn.f32.s32 %f, {a}; fma.rn.f32 %f, %f, 0.37, 1.5; cvt.rzi.s32.f32 %t0, %f; add.u32 {d}, "
    "{d}, %t0;",
    "red.shared.add.u32 [cells+512], {a};",
});

// Each starts with the lanes that are still there in %t2, and leaves its result in %t0.
constexpr auto kCollectives = std::to_array<std::string_view>({
    "shfl.sync.idx.b32 %t0, {a}, {b}, 31, %t2; and.b32 %t1, {b}, 31; bfe.u32 %t1, %t2, %t1, 1;"
    "setp.ne.u32 %p, %t1, 0; selp.b32 %t0, %t0, {k}, %p;",
    "shfl.sync.bfly.b32 %t0, {a}, {s}, 31, %t2; xor.b32 %t1, %lane, {s}; bfe.u32 %t1, %t2, %t1, 1;"
    "setp.ne.u32 %p, %t1, 0; selp.b32 %t0, %t0, {k}, %p;",
    "shfl.sync.down.b32 %t0|%q, {a}, {s}, 31, %t2; add.u32 %t1, %lane, {s}; bfe.u32 %t1, %t2, %t1, "
    "1;"
    "setp.ne.and.u32 %p, %t1, 0, %q; selp.b32 %t0, %t0, {k}, %p;",
    "setp.lt.u32 %p, {a}, {k}; vote.sync.ballot.b32 %t0, %p, {mask};",
    "setp.lt.u32 %p, {a}, 0x10000000; vote.sync.any.pred %p, %p, %t2; selp.b32 %t0, 3, 5, %p;",
    "setp.gt.u32 %p, {a}, 0x10000000; vote.sync.all.pred %p, %p, %t2; selp.b32 %t0, 3, 5, %p;",
    "and.b32 %t1, {a}, 3; match.any.sync.b32 %t0, %t1, %t2;",
    "redux.sync.add.u32 %t0, {a}, %t2;",
    "st.shared.b32 [%mine], {a}; bar.warp.sync %t2; bfind.u32 %t1, %t2; sub.s32 %t1, %t1, %lane;"
    "mad.lo.s32 %t1, %t1, 4, %mine; ld.shared.b32 %t0, [%t1]; bar.warp.sync %t2;",
});

constexpr auto kBlockExchanges = std::to_array<std::string_view>({
    "st.shared.b32 [%mine], {a}; bar.sync 0; rem.u32 %t0, {b}, %width; mad.lo.u32 %t0, %t0, 4, "
    "%base;"
    "ld.shared.b32 %t0, [%t0]; ld.shared.b32 %t1, [cells+512]; bar.sync 0; mad.lo.u32 {d}, %t0, 3, "
    "%t1;",
    "setp.lt.u32 %p, {a}, {k}; bar.red.popc.u32 %t0, 0, %p; add.u32 {d}, {d}, %t0;",
});

// Each sets %p.
constexpr auto kConditions = std::to_array<std::string_view>({
    "setp.lt.u32 %p, {a}, {k};",
    "bfe.u32 %t0, {a}, {s}, 1; setp.eq.u32 %p, %t0, 0;",
    "setp.lt.u32 %p, %lane, {s};",
    "and.b32 %t0, %id, 32; setp.eq.u32 %p, %t0, 0;",
});

class Generator {
 public:
  explicit Generator(Random& random) : random_(random) {}

  std::string generate() && {
    text_ = kPrologue;
    for (unsigned i = 0; i < kVariables; ++i)
      text_ += fmt::format("ld.global.b32 %v{}, [%slot+{}];\n", i, 8 * i);
    for (int i = 0; i < 3; ++i) emit_sequence(0, true);
    emit_stores();
    return std::move(text_);
  }

 private:
  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

  void emit(std::string_view pattern, unsigned depth, unsigned label = 0) {
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    for (const char* name : {"d", "a", "b", "c"})
      arguments.push_back(fmt::arg(name, fmt::format("%v{}", below(kVariables))));
    arguments.push_back(fmt::arg("k", below(0xffffffff)));
    arguments.push_back(fmt::arg("s", 1 + below(30)));
    arguments.push_back(fmt::arg("mask", fmt::format("%mask{}", depth)));
    arguments.push_back(fmt::arg("inner", fmt::format("%mask{}", depth + 1)));
    arguments.push_back(fmt::arg("trips", fmt::format("%trips{}", depth)));
    arguments.push_back(fmt::arg("label", label));
    text_ += fmt::vformat(pattern, arguments) + '\n';
  }

  template <std::size_t Count>
  void emit_one_of(const std::array<std::string_view, Count>& patterns, unsigned depth) {
    emit(patterns[below(Count)], depth);
  }

  // `uniform`: every thread of the block that has not exited gets here.
  void emit_sequence(unsigned depth, bool uniform) {
    for (unsigned left = 2 + below(3); left > 0; --left) {
      const unsigned choice = below(depth < kMaxDepth && text_.size() < 8000 ? 20 : 13);
      if (choice < 6) {
        emit_one_of(kArithmetic, depth);
      } else if (choice < 9 && uniform) {
        emit_one_of(kBlockExchanges, depth);
      } else if (choice < 12) {
        emit("vote.sync.ballot.b32 %t2, 1, {mask};", depth);
        emit_one_of(kCollectives, depth);
        emit("mad.lo.u32 {d}, {d}, 5, %t0;", depth);
      } else if (choice < 13) {
        emit_exit(depth);
      } else if (choice < 17) {
        emit_branch(depth);
      } else {
        emit_loop(depth, uniform && choice == 19);
      }
    }
  }

  void emit_stores() {
    for (unsigned i = 0; i < kVariables; ++i)
      text_ += fmt::format("st.global.b32 [%slot+{}], %v{};\n", 8 * i, i);
  }

  void emit_exit(unsigned depth) {
    const unsigned label = next_label_++;
    emit("bfe.u32 %t0, {a}, 9, 3; setp.ne.u32 %p, %t0, 5; @%p bra stay{label};", depth, label);
    emit_stores();
    emit("exit;\nstay{label}:", depth, label);
  }

  void emit_branch(unsigned depth) {
    const unsigned label = next_label_++;
    emit_one_of(kConditions, depth);
    emit("vote.sync.ballot.b32 {inner}, %p, {mask}; @!%p bra else{label};", depth, label);
    emit_sequence(depth + 1, false);
    emit("bra end{label};\nelse{label}: xor.b32 {inner}, {inner}, {mask};", depth, label);
    if (below(2) == 0) emit_sequence(depth + 1, false);
    emit("end{label}:", depth, label);
  }

  void emit_loop(unsigned depth, bool uniform) {
    const unsigned label = next_label_++;
    emit(uniform ? "add.u32 {trips}, %block, 2;" : "bfe.u32 {trips}, {a}, {s}, 2;", depth);
    emit("mov.b32 {inner}, {mask};\nloop{label}: setp.ne.u32 %p, {trips}, 0;", depth, label);
    if (!uniform && below(2) == 0) emit("setp.gt.and.u32 %p, {a}, 0x20000000, %p;", depth);
    emit("vote.sync.ballot.b32 {inner}, %p, {inner}; @!%p bra end{label};", depth, label);
    emit_sequence(depth + 1, uniform);
    emit("sub.u32 {trips}, {trips}, 1; bra loop{label};\nend{label}:", depth, label);
  }

  Random& random_;
  std::string text_;
  unsigned next_label_ = 0;
};

}  // namespace

Probe make_random_kernel(unsigned seed) {
  Random random(seed);
  Probe probe{.name = fmt::format("random kernel {}", seed),
              .body = Generator(random).generate(),
              .blocks = kBlocks,
              .threads = 32 * (2 + seed % 3)};
  probe.data.resize(std::size_t{kBlocks} * probe.threads * kVariables);
  for (std::uint64_t& word : probe.data) word = random() >> 32;
  return probe;
}

}  // namespace warpschool::probes
