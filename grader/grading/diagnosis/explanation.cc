#include "grading/diagnosis/explanation.h"

#include <algorithm>
#include <set>

#include "grading/diagnosis/element_runs.h"
#include "grading/diagnosis/exhibit.h"
#include "grading/diagnosis/formula.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Phrase;
using results::say;

std::vector<Cause> causes_of(const Trail& trail) {
  std::vector<Cause> causes;
  const Comparison& comparison = trail.scene.comparison;
  if (trail.state == ElementState::kWrong && trail.wanted.rule == lesson::Expected::Rule::kValue &&
      comparison.contents.writers[trail.index * comparison.buffer.element_size] !=
          sessions::Writer::kKernel) {
    causes.push_back({say<"cause.not_updated">()});
  }
  if (trail.store == nullptr) return causes;
  add_place_causes(trail, causes);
  if (trail.wanted.rule != lesson::Expected::Rule::kValue) return causes;
  add_missing_other(trail, causes);
  add_range_causes(trail, causes);
  add_term_causes(trail, causes);
  add_arithmetic_causes(trail, causes);
  return causes;
}

// Of an element that was never written: another, which holds its value.
std::optional<Trail> stray_of(const Trail& trail) {
  const Comparison& comparison = trail.scene.comparison;
  for (size_t index = 0; index < comparison.buffer.count && !trail.needs.empty(); ++index) {
    if (!(std::abs(comparison.actual(index) - trail.wanted.value) <= trail.wanted.error) ||
        comparison.state(index, comparison.expected(index)) != ElementState::kWrong) {
      continue;
    }
    Trail stray(trail.scene, index, trail.scene.needs_of(index));
    const auto is_source = [&](Element need) { return stray.sources.contains(need); };
    if (std::ranges::all_of(trail.needs, is_source)) return stray;
  }
  return std::nullopt;
}

// Where some are never written, others are often written twice.
std::optional<Phrase> double_store(const Scene& scene) {
  for (size_t index = 0; index < scene.comparison.buffer.count; ++index) {
    const provenance::Store* const last = scene.last_store(index);
    if (last == nullptr || last->previous == 0 || last->is_atomic) continue;
    const provenance::Store& earlier = scene.tracker.record().stores[last->previous];
    if (earlier.by == last->by || earlier.line != last->line) continue;
    return say<"outcome.twice(element, first, second)">(
        name_of(scene, Element{scene.output(), index}), thread_name(earlier.by),
        thread_name(last->by));
  }
  return std::nullopt;
}

Phrase describe_outcome(const Trail& trail) {
  const Phrase name = name_of(trail.scene, Element{trail.scene.output(), trail.index});
  if (trail.wanted.rule == lesson::Expected::Rule::kUntouched)
    return say<"outcome.touched(element)">(name);
  if (trail.state != ElementState::kWrong)
    return say<"outcome.unwritten(element, expected)">(name, trail.wanted.value);
  return say<"outcome.wrong(element, actual, expected)">(name, trail.actual, trail.wanted.value);
}

void add_inputs(const Trail& trail, std::vector<Phrase>& notes) {
  const Scene& scene = trail.scene;
  // Needs that explain nothing may only be what the lesson's shortcut for this element read.
  if (!trail.needs.empty() && (trail.is_comparable || trail.store == nullptr))
    notes.push_back(say<"inputs.needed(inputs)">(list_of(scene, trail.needs)));
  if (!trail.knows_sources) return;
  std::vector<Element> sources;
  std::map<int, std::set<int>> callers;  // By the line of the load.
  for (const auto& [source, value] : trail.sources) {
    if (!std::ranges::binary_search(trail.extra, source)) sources.push_back(source);
    const provenance::Line line = scene.value(value).line;
    std::set<int>& from = callers[line.number];
    if (line.called_from != 0) from.insert(line.called_from);
  }
  if (trail.sources.empty() && !trail.is_comparable) return;
  if (trail.sources.empty()) return notes.push_back(say<"inputs.none">());
  std::vector<Phrase> names;
  names.reserve(callers.size());
  for (const auto& [line, from] : callers)
    names.push_back(
        say<"line.called(number, callers)">(line, from.empty() ? Phrase() : lines_name(from)));
  notes.push_back(say<"inputs.taken(inputs, lines)">(list_of(scene, sources, trail.extra), names));
}

std::vector<Phrase> notes_for(const Trail& trail, const Cause& cause) {
  std::vector<Phrase> notes = {exhibit(trail), describe_outcome(trail)};
  if (trail.store != nullptr) {
    notes.push_back(say<"outcome.writer(who, line, atomic)">(
        thread_name(trail.store->by), line_name(trail.store->line), trail.store->is_atomic));
  }
  if (cause.shows_inputs) add_inputs(trail, notes);
  if (trail.state == ElementState::kNeverWritten) {
    if (const std::optional<Phrase> twice = double_store(trail.scene)) notes.push_back(*twice);
  }
  if (!cause.evidence.empty()) notes.push_back(cause.evidence);
  if (const Phrase formula = formula_of(trail.scene, cause.formula); !formula.empty())
    notes.push_back(say<"formula(formula, whole)">(formula, cause.formula == trail.store->value));
  return notes;
}

}  // namespace

std::optional<Explanation> explain(const Trail& trail, const std::optional<Manner>& manner) {
  if (trail.state == ElementState::kNeverWritten) {
    if (const std::optional<Trail> stray = stray_of(trail)) return explain(*stray, manner);
  }
  Manner own{trail.state, trail.wanted.rule == lesson::Expected::Rule::kUntouched,
             std::isfinite(trail.actual)};
  const size_t columns = trail.scene.comparison.buffer.layout.columns;
  own.starts_a_row = trail.state == ElementState::kNeverWritten &&
                     (columns == 0 ? trail.index : trail.index % columns) == 0;
  const bool is_traced = manner && manner->line != 0;
  if (manner && !is_traced && own != *manner) return std::nullopt;

  const std::vector<Cause> causes = causes_of(trail);
  const auto found = std::ranges::find_if(
      causes, [&](const Cause& cause) { return !is_traced || cause.name.id == manner->cause; });
  const provenance::ValueId stored = trail.store != nullptr ? trail.store->value : 0;
  const Cause cause = found != causes.end() ? *found : Cause{.formula = stored};
  if (trail.store != nullptr) {
    own.line = trail.store->line.number;
    own.has_sources = !trail.sources.empty();
    own.cause = cause.name.id;
  }
  if (is_traced && own != *manner) return std::nullopt;
  return Explanation{own,
                     cause.name,
                     notes_for(trail, cause),
                     cause.line,
                     cause.is_luck,
                     trail.store != nullptr ? std::optional(trail.store->by) : std::nullopt};
}

}  // namespace warpschool::grading
