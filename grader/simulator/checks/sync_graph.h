#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace warpschool::checks {

// A moment of the simulation. An access is ordered by whatever has a later stamp.
using Stamp = uint32_t;

// What threads have released through flags, locks and all but whole-block barriers. Each such
// object is a node that only gains facts, so acquiring it takes no copy: only a link to it, as it
// was at that time.
class SyncGraph {
 public:
  using Node = uint32_t;
  // Names a thread, a warp or a block.
  using Subject = uint64_t;

  struct Link {
    Node node = 0;
    uint64_t as_of = 0;
  };
  using Links = std::vector<Link>;

  void clear();
  bool empty() const { return nodes_.empty(); }
  Node add_node();
  Node node_at(uint64_t location);

  // All that the subject did before `stamp` is ordered before whoever acquires the node from now.
  void publish(Node node, Subject subject, Stamp stamp);
  void publish(Node node, const Links& links);

  // Does nothing where nothing has been released.
  void acquire_at(uint64_t location, Links& links);
  void acquire(Node node, Links& links) { add({node, sequence_}, links); }
  // A phased barrier gives only what was published before its latest phase ended.
  void end_phase(uint64_t location);
  void acquire_phase(uint64_t location, Links& links);
  bool was_acquired(uint64_t location, const Links& links) const;
  // Moves the links of `from` into `into`.
  void merge(Links& from, Links& into);

  // Whether the links lead to a fact that covers what any of the subjects did at `stamp`.
  // Also true when finding out would take too long: no correct program may be accused.
  bool covers(std::span<const Links* const> starts, std::span<const Subject> subjects, Stamp stamp);
  // The same for the nodes that the links lead to in one step, which takes no search.
  bool states_directly(std::span<const Links* const> starts, Subject subject, Stamp stamp) const;

 private:
  struct Fact {
    uint64_t published = 0;
    Stamp stamp = 0;
  };
  struct Inherited {
    uint64_t published = 0;
    Link link;
  };
  struct Contents {
    std::unordered_map<Subject, std::vector<Fact>> facts;
    std::vector<Inherited> inherited;
    uint64_t phase_end = 0;
    uint64_t last_search = 0;
    uint64_t searched_as_of = 0;
  };

  void add(Link link, Links& links);
  bool is_full() const;
  uint64_t next(Stamp stamp = 0);
  static bool states(const Contents& contents, uint64_t as_of, Subject subject, Stamp stamp);

  std::vector<Contents> nodes_;
  std::unordered_map<uint64_t, Node> locations_;
  uint64_t sequence_ = 0;      // Counts what has been published.
  std::vector<Stamp> latest_;  // For each of those, the latest stamp of any fact so far.
  uint64_t searches_ = 0;
  uint64_t search_effort_ = 0;
  Links frontier_;
};

}  // namespace warpschool::checks
