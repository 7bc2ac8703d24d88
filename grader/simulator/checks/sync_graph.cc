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

uint64_t SyncGraph::next(Stamp stamp) {
  latest_.push_back(latest_.empty() ? stamp : std::max(latest_.back(), stamp));
  return ++sequence_;
}

SyncGraph::Node SyncGraph::add_node() {
  if (is_full()) return 0;
  next();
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
  if (facts.empty() || facts.back().stamp < stamp) facts.push_back({next(stamp), stamp});
}

void SyncGraph::publish(Node node, const Links& links) {
  std::vector<Inherited>& inherited = nodes_[node].inherited;
  for (const Link link : links) {
    if (link.node == node || is_full()) continue;
    const auto recent = std::span(inherited).last(std::min(inherited.size(), kMostLinks));
    const auto implies = [&](const Inherited& known) {
      return known.link.node == link.node && known.link.as_of >= link.as_of;
    };
    if (std::ranges::none_of(recent, implies)) inherited.push_back({next(), link});
  }
}

void SyncGraph::acquire_at(uint64_t location, Links& links) {
  const auto found = locations_.find(location);
  if (found != locations_.end()) acquire(found->second, links);
}

void SyncGraph::end_phase(uint64_t location) {
  const auto found = locations_.find(location);
  if (found != locations_.end()) nodes_[found->second].phase_end = sequence_;
}

void SyncGraph::acquire_phase(uint64_t location, Links& links) {
  const auto found = locations_.find(location);
  if (found != locations_.end()) add({found->second, nodes_[found->second].phase_end}, links);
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

bool SyncGraph::states_directly(std::span<const Links* const> starts, Subject subject,
                                Stamp stamp) const {
  const auto leads_to_fact = [&](Link link) {
    return states(nodes_[link.node], link.as_of, subject, stamp);
  };
  return std::ranges::any_of(
      starts, [&](const Links* links) { return std::ranges::any_of(*links, leads_to_fact); });
}

bool SyncGraph::covers(std::span<const Links* const> starts, std::span<const Subject> subjects,
                       Stamp stamp) {
  if (is_full() || search_effort_ > kMostSearchEffort) return true;
  ++searches_;
  // What had been published by then is too old to cover the stamp.
  const auto too_old =
      static_cast<uint64_t>(std::ranges::upper_bound(latest_, stamp) - latest_.begin());
  const auto leads_to_fact = [&](Link link) {
    search_effort_ += subjects.size();
    if (link.as_of <= too_old) return false;
    frontier_.push_back(link);
    return std::ranges::any_of(subjects, [&](Subject subject) {
      return states(nodes_[link.node], link.as_of, subject, stamp);
    });
  };
  frontier_.clear();
  for (const Links* links : starts) {
    if (std::ranges::any_of(*links, leads_to_fact)) return true;
  }
  for (size_t at = 0; at < frontier_.size(); ++at) {
    const Link link = frontier_[at];
    Contents& contents = nodes_[link.node];
    const uint64_t seen = contents.last_search == searches_ ? contents.searched_as_of : too_old;
    if (link.as_of <= seen) continue;
    contents.last_search = searches_;
    contents.searched_as_of = link.as_of;
    auto entry =
        std::ranges::upper_bound(contents.inherited, link.as_of, {}, &Inherited::published);
    for (; entry != contents.inherited.begin() && (entry - 1)->published > seen; --entry) {
      if (leads_to_fact((entry - 1)->link)) return true;
    }
  }
  return false;
}

}  // namespace warpschool::checks
