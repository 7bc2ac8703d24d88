#pragma once

#include <vector>

#include "simulator/runtime/blas/matrix.h"
#include "simulator/runtime/context.h"

namespace warpschool::runtime::blas {

// The work of one call in its stream. It reaches memory as a kernel would, and with the same
// checks: bounds, undefined values, and races with the host and with other streams.
class Job {
 public:
  Job(Context& context, StreamId stream);

  // Makes a finding unless all of it lies in one live buffer. Nothing else may be loaded or stored.
  bool can_reach(const Matrix& matrix, machine::AccessKind kind = machine::AccessKind::kLoad);
  bool has_missed() const { return has_missed_; }  // Whether that has ever failed.
  // Column by column, as the matrix is used.
  template <typename Number>
  std::vector<Number> load(const Matrix& matrix, bool is_old_result = false);
  template <typename Number>
  void store(const Matrix& matrix, const std::vector<Number>& values);

  // Zero if it cannot be reached.
  double value_of(const Scalar& scalar);
  void charge(double multiplications);

 private:
  machine::Allocation& touch(const Matrix& matrix, machine::AccessKind kind);
  void report(results::FindingKind kind, Phrase message, std::vector<Phrase> notes,
              const std::string& buffer);

  Context& context_;
  Ticket ticket_;
  bool has_missed_ = false;
};

// With a stride of zero, no buffer bounds a count. Throws Halt for one that is absurd.
void check_repetitions(uint64_t count);

}  // namespace warpschool::runtime::blas
