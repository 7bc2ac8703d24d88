#include "grading/diagnosis/examiner.h"

#include <algorithm>
#include <set>

namespace warpschool::grading {
namespace {

constexpr size_t kMostReads = size_t{1} << 20;

}  // namespace

void Examiner::note_read(uint64_t buffer, size_t index) {
  ++read_count_;
  if (reads_ != nullptr && reads_->size() < kMostReads) reads_->emplace_back(buffer, index);
}

std::vector<Element> Examiner::reads_for(const Comparison& comparison,
                                         const std::vector<CaseBuffer>& buffers, size_t index) {
  Reads reads;
  reads_ = &reads;
  comparison.expected(index);
  reads_ = nullptr;
  // A single result, such as a total, is often worked out ahead of `expect`.
  return elements_in(reads.empty() && comparison.buffer.count == 1 ? earlier_reads_ : reads,
                     buffers);
}

std::vector<Element> Examiner::elements_in(const Reads& reads,
                                           const std::vector<CaseBuffer>& buffers) {
  std::vector<Element> elements;
  std::set<Element> seen;
  for (const auto& [address, at] : reads) {
    const auto buffer = std::ranges::find(buffers, address, &CaseBuffer::address);
    const Element element{static_cast<size_t>(buffer - buffers.begin()), at};
    if (buffer != buffers.end() && at < buffer->spec.count && seen.insert(element).second)
      elements.push_back(element);
  }
  return elements;
}

void Examiner::examine(const Comparison& comparison,
                       const std::vector<lesson::BufferRequest>& requests,
                       const std::vector<CaseBuffer>& buffers) {
  if (!is_done_ && comparison.buffer.count != 0) {
    look_at({comparison, requests, buffers, task_.params, tracker_,
             [&](size_t index) { return reads_for(comparison, buffers, index); }});
  }
  earlier_reads_.clear();
  reads_ = &earlier_reads_;
}

void Examiner::look_at(const Scene& scene) {
  const Comparison& comparison = scene.comparison;
  const size_t count = comparison.buffer.count;
  const size_t asked = std::min(task_.asked_first, count - 1);
  std::vector<Element> needs = scene.needs_of(asked);
  bool keeps_results = scene.needs_of(asked) != needs;

  size_t index = 0;
  for (; index < count; ++index) {
    read_count_ = 0;
    const lesson::Expected wanted = comparison.expected(index);
    if (!keeps_results) {
      const size_t first_reads = std::exchange(read_count_, 0);
      comparison.expected(index);
      keeps_results = read_count_ != first_reads;
    }
    if (comparison.state(index, wanted) != ElementState::kRight) break;
  }
  saw_wrong_values |= index < count;
  if (index == count || comparison.buffer.name != task_.buffer) return;

  is_done_ = true;
  const size_t columns = comparison.buffer.layout.columns;
  place = columns == 0 ? std::pair(size_t{0}, index) : std::pair(index / columns, index % columns);
  if (index != asked && keeps_results && tracker_.record().is_complete) {
    ask_first = index;
    return;
  }
  const Trail trail(scene, index, index == asked ? std::move(needs) : scene.needs_of(index));
  explanation = explain(trail, task_.manner);
}

}  // namespace warpschool::grading
