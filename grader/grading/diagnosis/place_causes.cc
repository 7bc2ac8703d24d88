// Values that are read from, or stored to, the wrong places.
#include <algorithm>

#include "grading/diagnosis/causes.h"
#include "grading/diagnosis/element_runs.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using results::Phrase;
using results::say;

bool are_mirrored(size_t first, size_t second, size_t columns) {
  return columns > 1 && first / columns == second % columns && first % columns == second / columns;
}

// Where an element of a matrix would lie if its rows were this long.
Element with_row_length(const Scene& scene, Element element, double length) {
  const size_t columns = scene.requests[element.buffer].layout.columns;
  return {element.buffer,
          element.index / columns * static_cast<size_t>(length) + element.index % columns};
}

// The first param that `fits` as the row length of a matrix, in place of its own.
template <typename Test>
const results::Param* row_length_that(const Scene& scene, size_t buffer, Test fits) {
  if (scene.requests[buffer].layout.columns == 0) return nullptr;
  const auto found = std::ranges::find_if(scene.params, [&](const results::Param& param) {
    return param.value >= 1 && param.value < 0x1p31 && param.value == std::floor(param.value) &&
           fits(param.value);
  });
  return found == scene.params.end() ? nullptr : &*found;
}

void add_misplaced(const Trail& trail, std::vector<Cause>& causes) {
  const std::optional<size_t> place = rightful_place(trail);
  if (!place) return;
  const Scene& scene = trail.scene;
  const lesson::BufferRequest& output = scene.comparison.buffer;
  const Element meant{scene.output(), *place};
  const Phrase evidence = say<"evidence.belongs(place)">(name_of(scene, meant));
  if (are_mirrored(*place, trail.index, output.layout.columns))
    causes.push_back({say<"cause.transposed">(), evidence});
  const auto fits = [&](double length) {
    return with_row_length(scene, meant, length).index == trail.index;
  };
  if (const results::Param* length = row_length_that(scene, meant.buffer, fits)) {
    causes.push_back({say<"cause.row_length(buffer, loads)">(output.name, false),
                      say<"evidence.row_length(evidence, length, columns)">(
                          evidence, *length, output.layout.columns)});
  }
  causes.push_back({say<"cause.misplaced">(), evidence});
}

std::vector<size_t> indices_in(size_t buffer, const std::vector<Element>& elements) {
  std::vector<size_t> indices;
  for (const Element element : elements) {
    if (element.buffer == buffer) indices.push_back(element.index);
  }
  std::ranges::sort(indices);
  return indices;
}

// By how much the sources in a buffer lie after the needs, if they are the same but for that.
std::optional<int64_t> shift_in(const Trail& trail, size_t buffer) {
  const std::vector<size_t> needs = indices_in(buffer, trail.needs);
  std::vector<size_t> sources;
  for (const auto& [source, value] : trail.sources) {
    if (source.buffer == buffer) sources.push_back(source.index);
  }
  const size_t shift = sources.front() - needs.front();
  const auto is_shifted = [&](size_t need, size_t source) { return source - need == shift; };
  if (!std::ranges::equal(needs, sources, is_shifted)) return std::nullopt;
  return static_cast<int64_t>(shift);
}

void add_wrong_elements(const Trail& trail, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  const auto load_line = [&](Element source) { return scene.value(trail.sources.at(source)).line; };
  const auto instead = [&](Element taken, Element need) {
    const bool is_only_line = std::ranges::all_of(trail.sources, [&](const auto& source) {
      return load_line(source.first) == load_line(taken);
    });
    return say<"evidence.instead(line, taken, need)">(
        is_only_line ? Phrase() : line_name(load_line(taken)), name_of(scene, taken),
        name_of(scene, need));
  };
  const auto replaced = std::ranges::find_if(trail.missing, [&](Element need) {
    return std::ranges::count(trail.extra, need.buffer, &Element::buffer) > 0;
  });
  if (replaced == trail.missing.end()) {
    const Element taken = trail.extra.front();
    causes.push_back(
        {say<"cause.other_buffer(taken, need)">(scene.requests[taken.buffer].name,
                                                scene.requests[trail.missing.front().buffer].name),
         instead(taken, trail.missing.front()), load_line(taken).number});
    return;
  }
  const Element need = *replaced;
  const lesson::BufferRequest& buffer = scene.requests[need.buffer];
  const std::vector<size_t> extra = indices_in(need.buffer, trail.extra);
  const Element first{need.buffer, extra.front()};
  const auto mirror = std::ranges::find_if(
      extra, [&](size_t index) { return are_mirrored(index, need.index, buffer.layout.columns); });
  if (mirror != extra.end() && extra.size() <= indices_in(need.buffer, trail.missing).size()) {
    const Element taken{need.buffer, *mirror};
    causes.push_back(
        {say<"cause.swapped(buffer)">(buffer.name), instead(taken, need), load_line(taken).number});
  }
  const int line = load_line(first).number;
  const auto fits = [&](double length) {
    return std::ranges::all_of(trail.needs, [&](Element each) {
      return each.buffer != need.buffer ||
             trail.sources.contains(with_row_length(scene, each, length));
    });
  };
  if (const results::Param* length = row_length_that(scene, need.buffer, fits)) {
    causes.push_back({say<"cause.row_length(buffer, loads)">(buffer.name, true),
                      say<"evidence.row_length(evidence, length, columns)">(
                          instead(with_row_length(scene, need, length->value), need), *length,
                          buffer.layout.columns),
                      line});
  }
  // One element in place of another is always some way off, and the distance says little.
  const std::optional<int64_t> shift = shift_in(trail, need.buffer);
  if (shift && (indices_in(need.buffer, trail.needs).size() > 2 || need.index == trail.index) &&
      trail.index == 0) {
    causes.push_back({say<"cause.shifted(buffer, distance, later)">(
                          buffer.name, static_cast<size_t>(std::abs(*shift)), *shift > 0),
                      instead(first, need), line});
  }
  causes.push_back({say<"cause.other_elements(buffer)">(buffer.name), instead(first, need), line});
}

}  // namespace

std::optional<size_t> rightful_place(const Trail& trail) {
  if (!trail.knows_sources || trail.sources.empty()) return std::nullopt;
  const Comparison& comparison = trail.scene.comparison;
  for (size_t index = 0; index < comparison.buffer.count; ++index) {
    const lesson::Expected wanted = comparison.expected(index);
    if (index == trail.index || wanted.rule != lesson::Expected::Rule::kValue ||
        !(std::abs(trail.actual - wanted.value) <= wanted.error)) {
      continue;
    }
    const std::vector<Element> needs = trail.scene.needs_of(index);
    const auto is_source = [&](Element need) { return trail.sources.contains(need); };
    // Where the lesson does not say what it needs, the match must be too close for chance.
    const bool is_no_chance = 100 * wanted.error * static_cast<double>(comparison.buffer.count) <
                                  std::abs(wanted.value) &&
                              wanted.value != std::floor(wanted.value);
    if (needs.empty() ? is_no_chance : std::ranges::all_of(needs, is_source)) return index;
  }
  return std::nullopt;
}

void add_place_causes(const Trail& trail, std::vector<Cause>& causes) {
  const bool is_replaced = !trail.missing.empty() && !trail.extra.empty();
  if (is_replaced || trail.wanted.rule == lesson::Expected::Rule::kUntouched)
    add_misplaced(trail, causes);
  if (is_replaced) add_wrong_elements(trail, causes);
}

Phrase line_name(provenance::Line line) {
  return say<"line(number, caller)">(line.number, line.called_from);
}

Phrase lines_name(const std::set<int>& lines) {
  std::vector<Phrase> numbers;
  numbers.reserve(lines.size());
  for (const int line : lines) numbers.push_back(say<"lines.number(number)">(line));
  return say<"lines(numbers, count)">(numbers, numbers.size());
}

Phrase thread_name(const provenance::Thread& thread) {
  return results::thread_name(thread.block, thread.thread);
}

}  // namespace warpschool::grading
