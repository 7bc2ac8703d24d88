#include "grading/diagnosis/search.h"

#include <algorithm>
#include <map>

#include "grading/diagnosis/rerunner.h"
#include "grading/diagnosis/shrinking.h"

namespace warpschool::grading {
namespace {

using results::Params;

// The search is bounded by counts and not by time, so that its outcome is the same everywhere.
constexpr uint64_t kMostRuns = 64;
constexpr uint64_t kMostWork = 500'000;  // Warp instructions, over all runs.
constexpr size_t kFewElements = 1000;    // In all the buffers of a case.
// Of following a run. See Attempt::cost.
constexpr uint64_t kEasyCost = 12'000;
constexpr uint64_t kMostCost = 60'000;

class Search {
 public:
  Search(const SimulationRequest& request, const SearchTask& task)
      : request_(request),
        runner_(request, task.buffer),
        params_(task.failing),
        most_cost_(task.is_named ? 0 : kMostCost) {}

  std::optional<SmallCase> run(bool shrinks) {
    const Attempt first = first_attempt(shrinks);
    if (!first.explanation) return std::nullopt;
    best_ = *first.explanation;
    manner_ = best_.manner;
    tried_[key_of(params_)] = false;
    if (shrinks) shrink_and_confirm();
    if (best_.is_luck) passing_.clear();
    return SmallCase{params_, best_, passing_};
  }

 private:
  bool may_go_on() const {
    return runner_.is_sound() && runs_ < kMostRuns && runner_.work() < most_work_;
  }

  // Following values is slow, so the manner is taken from a part of the lesson's case if the same
  // element is the first to be wrong there.
  Attempt first_attempt(bool shrinks) {
    Attempt whole = runner_.look(params_);
    // A heavy case needs a smaller one most, so it must not use up the work of the search.
    most_work_ = std::max(kMostWork, runner_.work() + kMostWork / 2);
    if (!whole.explanation || !may_go_on()) return {};
    looks_ = whole.explanation->manner;
    if (most_cost_ == 0 && whole.elements > kFewElements) return whole;
    if (shrinks && whole.cost > kEasyCost) {
      manner_ = whole.explanation->manner;
      if (Attempt part = easy_part(whole); part.explanation) return part;
      // Halving can hide a mistake, as when it makes two sizes equal. So keep each size in turn.
      for (size_t kept = 0; whole.cost > most_cost_ && kept < params_.size(); ++kept) {
        if (Attempt part = easy_part(whole, kept); part.explanation) return part;
      }
    }
    manner_.reset();
    // A lesson may keep state, and then only the first run fails.
    Attempt again = followed(params_, whole);
    return again.explanation ? again : whole;
  }

  // The run once more, with its values followed. It stays as it is if that would take too long.
  Attempt followed(const Params& params, const Attempt& look) {
    if (look.elements <= kFewElements || look.cost <= most_cost_)
      return runner_.follow(params, manner_);
    return looks_alike(look) ? look : Attempt();
  }

  bool looks_alike(const Attempt& look) const {
    return look.explanation && look.explanation->manner == looks_;
  }

  // Halves the largest size, other than `kept`, as often as it takes to make the case easy. Takes
  // that case and follows it, if the same element is the first to be wrong there.
  Attempt easy_part(const Attempt& whole, std::optional<size_t> kept = std::nullopt) {
    const SmallerCases smaller(request_.lesson, request_.seed, params_);
    if (!may_go_on() || (kept && !smaller.is_size(*kept))) return {};
    Params params = params_;
    for (uint64_t cost = whole.cost; cost > kEasyCost; cost /= 2) {
      const std::optional<Params> half = halved(smaller, params, kept);
      if (!half) break;
      params = *half;
    }
    if (kept && params == params_) return {};
    const Attempt look = runner_.look(params);
    if (!look.explanation || look.place != whole.place) return {};
    Attempt part = followed(params, look);
    if (part.explanation) params_ = params;
    return part;
  }

  // Takes the case if it fails in the same way. A large one is taken on trust, if `trusts_`.
  bool fails(const Params& params) {
    if (tried_.contains(key_of(params)) || !may_go_on()) return false;
    ++runs_;
    Attempt result = runner_.look(params);
    tried_[key_of(params)] = result.passed;
    if (!result.explanation) return false;
    if (trusts_ && result.elements > kFewElements && looks_alike(result)) {
      unconfirmed_ = std::move(result);
      trusted_.push_back(params);
    } else if (confirms(params, result)) {
      unconfirmed_.reset();
    } else {
      trusts_ = trusts_ && !looks_alike(result);  // Looks have deceived once.
      return false;
    }
    params_ = params;
    return true;
  }

  bool confirms(const Params& params, const Attempt& look) {
    Attempt result = followed(params, look);
    if (!result.explanation || (best_.manner.line != 0 && result.explanation->manner.line == 0))
      return false;
    best_ = std::move(*result.explanation);
    confirmed_ = params;
    return true;
  }

  // Most cases of a search are only steps on the way, so of the large ones only the last is
  // followed. If it turns out to fail for another cause, the search starts again and follows each.
  void shrink_and_confirm() {
    confirmed_ = params_;
    shrink();
    if (!unconfirmed_ || (runner_.is_sound() && confirms(params_, *unconfirmed_))) return;
    trusts_ = false;
    params_ = confirmed_;
    passing_.clear();
    for (const Params& params : trusted_) tried_.erase(key_of(params));
    runs_ -= trusted_.size();
    shrink();
  }

  void shrink() {
    const SmallerCases smaller(request_.lesson, request_.seed, params_);
    // Without a cause, the advice is about the pattern in the lesson's case, which a choice
    // changes.
    std::vector<size_t> order;
    for (size_t param = 0; param < params_.size(); ++param) {
      if (smaller.is_size(param) || !best_.cause.empty()) order.push_back(param);
    }
    shrink_params(smaller, params_, order, [this](const Params& params) { return fails(params); });
    for (const size_t param : order) {
      const Params next = next_below(smaller, params_, param);
      const auto tried = tried_.find(key_of(next));
      if (tried != tried_.end() && tried->second) passing_.push_back(next[param]);
    }
  }

  static std::vector<double> key_of(const Params& params) {
    std::vector<double> key;
    for (const results::Param& param : params) key.push_back(param.value);
    return key;
  }

  const SimulationRequest& request_;
  Rerunner runner_;
  std::optional<Manner> manner_;
  Manner looks_;                        // What shows of it while no values are followed.
  Params params_;                       // Of the smallest case so far.
  std::optional<Attempt> unconfirmed_;  // Its run, if its cause is not known yet.
  Params confirmed_;                    // These two are of the smallest whose cause is.
  Explanation best_;
  bool trusts_ = true;
  std::vector<Params> trusted_;
  uint64_t most_cost_;
  Params passing_;                             // Each alone makes that case pass.
  std::map<std::vector<double>, bool> tried_;  // Whether each passed.
  uint64_t runs_ = 0;
  uint64_t most_work_ = kMostWork;
};

}  // namespace

std::optional<SmallCase> find_small_case(const SimulationRequest& request, const SearchTask& task) {
  return Search(request, task).run(task.shrinks);
}

}  // namespace warpschool::grading
