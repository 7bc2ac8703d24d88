#include "grading/diagnosis/trail.h"

#include <algorithm>
#include <set>

namespace warpschool::grading {
namespace {

using provenance::Operation;
using provenance::ValueId;

// An input is opaque if the host put it in a buffer of its own: it may be a copy of anything.
bool is_opaque(const Scene& scene, ValueId id) {
  const provenance::Value& value = scene.value(id);
  if (value.operation != Operation::kInput) return value.operation == Operation::kUnknown;
  return value.number != 0 && !scene.input_of(id);
}

bool any_is_a_condition(const Scene& scene, const std::vector<Element>& elements) {
  const provenance::Record& record = scene.tracker.record();
  const auto conditions = inputs_among(scene, record.ancestry(record.conditions));
  return std::ranges::any_of(elements, [&](Element each) { return conditions.contains(each); });
}

void compare_with_needs(Trail& trail) {
  std::set<size_t> needed_buffers;
  for (const Element need : trail.needs) {
    needed_buffers.insert(need.buffer);
    if (!trail.sources.contains(need)) trail.missing.push_back(need);
  }
  if (!trail.missing.empty() && any_is_a_condition(trail.scene, trail.missing)) {
    trail.conditional = std::exchange(trail.missing, {});
    trail.knows_sources = false;
    return;
  }
  trail.is_comparable = true;
  const std::set<Element> needs(trail.needs.begin(), trail.needs.end());
  for (const auto& [source, value] : trail.sources) {
    // A lesson may take a buffer's values from a copy, and then never reads it.
    const bool is_told = needed_buffers.contains(source.buffer) || !trail.missing.empty() ||
                         source.buffer == trail.scene.output();
    if (is_told && !needs.contains(source)) trail.extra.push_back(source);
  }
}

}  // namespace

const provenance::Store* Scene::last_store(size_t index) const {
  const size_t size = comparison.buffer.element_size;
  if (comparison.contents.writers[index * size] != sessions::Writer::kKernel) return nullptr;
  return tracker.last_store(buffers[output()].address + index * size,
                            std::span(comparison.contents.bytes).subspan(index * size, size));
}

std::optional<Element> Scene::element_at(uint64_t address) const {
  for (size_t buffer = 0; buffer < buffers.size(); ++buffer) {
    const uint64_t offset = address - buffers[buffer].address;
    if (offset < buffers[buffer].spec.bytes())
      return Element{buffer, offset / buffers[buffer].spec.element_size};
  }
  return std::nullopt;
}

std::optional<Element> Scene::input_of(ValueId id) const {
  if (value(id).operation != Operation::kInput) return std::nullopt;
  const auto element = element_at(tracker.record().loads[value(id).load].address);
  if (!element || requests[element->buffer].initial == nullptr) return std::nullopt;
  // The student's host code may have cleared it.
  const lesson::BufferRequest& buffer = requests[element->buffer];
  const bool is_cleared = value(id).number == 0 && initial_value(buffer, element->index) != 0;
  return is_cleared ? std::nullopt : element;
}

std::map<Element, ValueId> inputs_among(const Scene& scene, const std::vector<ValueId>& values) {
  std::map<Element, ValueId> inputs;
  for (const ValueId id : values) {
    if (const auto element = scene.input_of(id)) inputs.emplace(*element, id);
  }
  return inputs;
}

size_t Trail::position_of(ValueId id) const {
  return static_cast<size_t>(std::ranges::lower_bound(ancestry, id) - ancestry.begin());
}

Trail::Trail(const Scene& where, size_t element, std::vector<Element> needed)
    : scene(where),
      index(element),
      wanted(where.comparison.expected(element)),
      state(where.comparison.state(element, wanted)),
      actual(where.comparison.actual(element)),
      needs(std::move(needed)) {
  store = scene.last_store(index);
  if (store == nullptr) return;
  ancestry = scene.tracker.record().ancestry({&store->value, 1});
  sources = inputs_among(scene, ancestry);
  knows_sources = std::ranges::none_of(ancestry, [&](ValueId id) { return is_opaque(scene, id); });
  if (knows_sources && !needs.empty()) compare_with_needs(*this);
}

}  // namespace warpschool::grading
