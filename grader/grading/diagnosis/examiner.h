#pragma once

#include "grading/diagnosis/explanation.h"

namespace warpschool::grading {

// Explains the first wrong element of one buffer, in one run of a case.
class Examiner final : public Witness {
 public:
  struct Task {
    std::string buffer;
    results::Params params;
    std::optional<Manner> manner;
    size_t asked_first = 0;  // See `ask_first`.
  };

  Examiner(Task task, provenance::Tracker& tracker) : task_(std::move(task)), tracker_(tracker) {}

  void note_read(uint64_t buffer, size_t index) override;
  void examine(const Comparison& comparison, const std::vector<lesson::BufferRequest>& requests,
               const std::vector<CaseBuffer>& buffers) override;

  bool saw_wrong_values = false;  // In any buffer.
  std::optional<Explanation> explanation;
  std::pair<size_t, size_t> place;  // The row and column of the first wrong element.
  // A lesson that keeps, say, a row's sum reads the row only for the first element that it is asked
  // about. The case must then run again, with this one asked about first.
  std::optional<size_t> ask_first;

 private:
  using Reads = std::vector<std::pair<uint64_t, size_t>>;  // Of buffers, by their addresses.

  void look_at(const Scene& scene);
  static std::vector<Element> elements_in(const Reads& reads,
                                          const std::vector<CaseBuffer>& buffers);
  std::vector<Element> reads_for(const Comparison& comparison,
                                 const std::vector<CaseBuffer>& buffers, size_t index);

  Task task_;
  provenance::Tracker& tracker_;
  bool is_done_ = false;
  size_t read_count_ = 0;
  Reads earlier_reads_;  // Outside `expect`, since the last one.
  Reads* reads_ = &earlier_reads_;
};

}  // namespace warpschool::grading
