#include "simulator/checks/sync_graph.h"

#include <algorithm>

namespace warpschool::checks {
namespace {

// Bounds on memory and time in one launch.
constexpr uint64_t kMostPublished = 1 << 19;
constexpr uint64_t kMostSearchEffort = 1 << 29;
constexpr size_t kMostLinks = 16;

}  // namespace

void SyncGraph::clear() {
  if (!empty()) *this = {};
}

bool SyncGraph::is_full() const { return sequence_ >= kMostPublished; }

SyncGraph::Node SyncGraph::add_node() {
  if (is_full()) return 0;
  ++sequence_;
  nodes_.emplace_back();
  return nodes_.size() - 1;
}

SyncGraph::Node SyncGraph::node_at(uint64_t location) {
  if (is_full()) return 0;
  const auto [entry, is_new] = locations_.try_emplace(location);
  if (is_new) entry->second = add_node();
  return entry->second;
}

void SyncGraph::publish(Node node, Subject subject, Stamp stamp) {
  if (is_full()) return;
  std::vector<Fact>& facts = nodes_[node].facts[subject];
  if (facts.empty() || facts.back().stamp < stamp) facts.push_back({++sequence_, stamp});
}

void SyncGraph::publish(Node node, const Links& links) {
  std::vector<Inherited>& inherited = nodes_[node].inherited;
  for (const Link link : links) {
    if (link.node == node || is_full()) continue;
    const auto recent = std::span(inherited).last(std::min(inherited.size(), kMostLinks));
    const auto implies = [&](const Inherited& known) {
      return known.link.node == link.node && known.link.as_of >= link.as_of;
    };
    if (std::ranges::none_of(recent, implies)) inherited.push_back({++sequence_, link});
  }
}

void SyncGraph::acquire_at(uint64_t location, Links& links) {
  const auto found = locations_.find(location);
  if (found != locations_.end()) acquire(found->second, links);
}

bool SyncGraph::was_acquired(uint64_t location, const Links& links) const {
  const auto found = locations_.find(location);
  return found != locations_.end() && std::ranges::count(links, found->second, &Link::node) != 0;
}

void SyncGraph::add(Link link, Links& links) {
  const auto known = std::ranges::find(links, link.node, &Link::node);
  if (known != links.end()) {
    known->as_of = std::max(known->as_of, link.as_of);
    return;
  }
  if (links.size() == kMostLinks) {
    const Node bundle = add_node();
    publish(bundle, links);
    links.assign(1, {bundle, sequence_});
  }
  links.push_back(link);
}

void SyncGraph::merge(Links& from, Links& into) {
  for (const Link link : from) add(link, into);
  from.clear();
}

bool SyncGraph::states(const Contents& contents, uint64_t as_of, Subject subject, Stamp stamp) {
  const auto found = contents.facts.find(subject);
  if (found == contents.facts.end()) return false;
  const auto first_to_cover = std::ranges::upper_bound(found->second, stamp, {}, &Fact::stamp);
  return first_to_cover != found->second.end() && first_to_cover->published <= as_of;
}

bool SyncGraph::covers(std::span<const Links* const> starts, std::span<const Subject> subjects,
                       Stamp stamp) {
  if (is_full() || search_effort_ > kMostSearchEffort) return true;
  ++searches_;
  frontier_.clear();
  for (const Links* links : starts) frontier_.insert(frontier_.end(), links->begin(), links->end());

  for (size_t next = 0; next < frontier_.size(); ++next) {
    const Link link = frontier_[next];
    search_effort_ += subjects.size();
    Contents& contents = nodes_[link.node];
    const uint64_t seen = contents.last_search == searches_ ? contents.searched_as_of : 0;
    if (link.as_of <= seen) continue;
    contents.last_search = searches_;
    contents.searched_as_of = link.as_of;
    for (const Subject subject : subjects) {
      if (states(contents, link.as_of, subject, stamp)) return true;
    }
    auto entry =
        std::ranges::upper_bound(contents.inherited, link.as_of, {}, &Inherited::published);
    for (; entry != contents.inherited.begin() && (entry - 1)->published > seen; --entry) {
      frontier_.push_back((entry - 1)->link);
    }
  }
  return false;
}

}  // namespace warpschool::checks
