#pragma once

// Chooses, at run time, the widest vector instructions that the processor has.
namespace warpschool::machine::isa {

/// Whether operations decoded from now on use AVX2. Tests clear it to reach the portable code.
bool& avx2_enabled();

#if defined(__x86_64__)
template <auto Function, class... Arguments>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(Arguments... arguments) {
  Function(arguments...);
}
#endif

/// `Function`, or a copy of it that is compiled for AVX2 with all that it calls inlined.
template <auto Function>
auto fastest() {
  return []<class... Arguments>(void (*portable)(Arguments...)) {
#if defined(__x86_64__)
    if (avx2_enabled()) return &run_with_avx2<Function, Arguments...>;
#endif
    return portable;
  }(Function);
}

}  // namespace warpschool::machine::isa
