#pragma once

#include <functional>
#include <map>

#include "grading/witness.h"
#include "simulator/checks/provenance/tracker.h"

namespace warpschool::grading {

struct Element {
  size_t buffer = 0;  // Among the case's.
  size_t index = 0;

  auto operator<=>(const Element&) const = default;
};

// A case that has run under a tracker, at the moment when the lesson compares a buffer.
struct Scene {
  const Comparison& comparison;
  const std::vector<lesson::BufferRequest>& requests;
  const std::vector<CaseBuffer>& buffers;
  const results::Params& params;
  provenance::Tracker& tracker;
  // What the lesson reads to expect an element. It may be too few, if the lesson keeps results.
  std::function<std::vector<Element>(size_t)> needs_of;

  size_t output() const { return static_cast<size_t>(&comparison.buffer - requests.data()); }
  // Of an element of the output. Null unless a kernel gave it its value.
  const provenance::Store* last_store(size_t index) const;
  std::optional<Element> element_at(uint64_t address) const;
  const provenance::Value& value(provenance::ValueId id) const {
    return tracker.record().values[id];
  }
  // Nothing unless it is an element that the lesson gave a value.
  std::optional<Element> input_of(provenance::ValueId id) const;
};

// Where one element of the output came from, beside where it should have.
struct Trail {
  Trail(const Scene& where, size_t element, std::vector<Element> needed);

  // In `ancestry`.
  size_t position_of(provenance::ValueId id) const;

  const Scene& scene;
  size_t index;
  lesson::Expected wanted;
  ElementState state;
  double actual;
  std::vector<Element> needs;  // In the order in which the lesson first read them.

  const provenance::Store* store = nullptr;  // The rest is empty without one.
  std::vector<provenance::ValueId> ancestry;
  std::map<Element, provenance::ValueId> sources;
  bool knows_sources = false;  // They are all there, and no others.
  bool is_comparable = false;  // Both sides are known. Only then are the next two filled.
  std::vector<Element> missing;
  std::vector<Element> extra;
  // In place of `missing`, if some of them decided a branch or an address, and so may have acted.
  std::vector<Element> conditional;
};

// The inputs among these values.
std::map<Element, provenance::ValueId> inputs_among(const Scene& scene,
                                                    const std::vector<provenance::ValueId>& values);

}  // namespace warpschool::grading
