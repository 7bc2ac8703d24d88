#include "execution/toolchain/quick_route.h"

#include <memory>

#include "execution/toolchain/pruning/host_part.h"
#include "support/errors.h"

namespace warpschool::toolchain {
namespace {

std::optional<Compiled> with_host_library(Compiled translated, Recipe host, const Cache& cache) {
  HostPart part = host_part_of(support::read_file(translated.file), "kernel.cu");
  host.staged["host.ii"] = std::move(part.text);
  host.argv.emplace_back("host.ii");
  const Compiled library = Build(std::move(host), cache).finish();
  // The host compiler's warnings would have the wrong lines.
  if (!library.succeeded() || !library.findings.empty()) return std::nullopt;
  translated.file = library.file;
  translated.host_lines = std::move(part.lines);
  translated.from_cache = translated.from_cache && library.from_cache;
  return translated;
}

// A fault of the machine will stop the full route too, and is reported from there.
template <typename Step>
auto unless_it_breaks(const Step& step) -> decltype(step()) {
  try {
    return step();
  } catch (const support::ToolError&) {
    return {};
  }
}

}  // namespace

std::function<Compiled()> start_quickly(Routes routes, const Cache& cache) {
  std::shared_ptr<Build> build;
  const std::optional<Recipe> pruned =
      with_pruned_headers(routes.first, routes.stages, routes.files, routes.survey, cache);
  // A failure in place is never cached, so a program that needed the full route would fail anew.
  if (pruned && (!routes.full.staged.empty() || !Build::is_cached(routes.full, cache))) {
    build = unless_it_breaks([&] { return std::make_shared<Build>(*pruned, cache); });
  }
  if (!build) {
    build = std::make_shared<Build>(std::move(routes.full), cache);
    return [build] { return build->finish(); };
  }
  return [build, routes = std::move(routes), cache] {
    std::optional<Compiled> compiled = unless_it_breaks([&]() -> std::optional<Compiled> {
      Compiled first = build->finish();
      if (!first.succeeded()) return std::nullopt;
      first.route = Route::kQuick;
      if (routes.stages != Stages::kTranslation) return first;
      return with_host_library(std::move(first), routes.host, cache);
    });
    return compiled ? std::move(*compiled) : Build(routes.full, cache).finish();
  };
}

}  // namespace warpschool::toolchain
