// Terms that are missing from a sum, or that it should not have.
#include <algorithm>
#include <set>

#include "grading/diagnosis/causes.h"
#include "grading/diagnosis/element_runs.h"
#include "grading/diagnosis/terms.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using provenance::ValueId;
using results::say;

constexpr size_t kMostEarlierStores = 16;

// Whether the result would be right without this much.
bool is_right_without(const Trail& trail, double surplus, double times) {
  const double precision = trail.scene.comparison.buffer.element_size <= 2 ? 0x1p-10 : 0x1p-20;
  return std::abs(trail.actual - surplus - trail.wanted.value) <=
         times * trail.wanted.error + precision * std::abs(trail.actual);
}

std::vector<Element> inputs_of(const Scene& scene, std::span<const ValueId> values) {
  std::vector<Element> inputs;
  for (const auto& [input, id] : inputs_among(scene, scene.tracker.record().ancestry(values)))
    inputs.push_back(input);
  return inputs;
}

void add_repeated(const Trail& trail, const std::vector<Term>& terms, std::vector<Cause>& causes) {
  double surplus = 0;
  const Term* most = nullptr;
  for (const Term& term : terms) {
    surplus += (term.times - 1) * term.number;
    if (most == nullptr || term.times > most->times) most = &term;
  }
  if (most == nullptr || most->times < 2 || !is_right_without(trail, surplus, most->times)) return;
  const bool all = std::ranges::count(terms, most->times, &Term::times) == std::ssize(terms);
  const std::vector<Element> inputs = inputs_of(trail.scene, most->factors);
  if (inputs.empty()) return;
  const provenance::Line line = trail.scene.value(trail.sources.at(inputs.front())).line;
  causes.push_back(
      {all ? say<"cause.all_repeated">() : say<"cause.repeated">(),
       say<"evidence.repeated(inputs, times, all)">(list_of(trail.scene, inputs), most->times, all),
       all ? 0 : line.number});
}

void add_foreign(const Trail& trail, const std::vector<Term>& terms, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  std::vector<bool> is_foreign;
  for (const ValueId id : trail.ancestry) {
    const std::optional<Element> input = scene.input_of(id);
    is_foreign.push_back(input && std::ranges::binary_search(trail.extra, *input));
    for (const ValueId operand : scene.value(id).operands) {
      if (operand != 0 && is_foreign[trail.position_of(operand)]) is_foreign.back() = true;
    }
  }
  double surplus = 0;
  for (const Term& term : terms) {
    const auto taints = [&](ValueId factor) -> bool {
      return is_foreign[trail.position_of(factor)];
    };
    if (std::ranges::any_of(term.factors, taints)) surplus += term.times * term.number;
  }
  if (!is_right_without(trail, surplus, 2)) return;
  const Element first = trail.extra.front();
  const bool is_old = first == Element{scene.output(), trail.index};
  causes.push_back({is_old ? say<"cause.not_cleared">() : say<"cause.foreign">(),
                    say<"evidence.foreign(inputs)">(list_of(scene, trail.extra)),
                    scene.value(trail.sources.at(first)).line.number});
}

void add_overwritten(const Trail& trail, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  const Element own{scene.output(), trail.index};
  if (std::ranges::count(trail.missing, own) > 0) {
    causes.push_back(
        {say<"cause.overwritten">(), say<"evidence.old_value(element)">(name_of(scene, own))});
  }
  const std::set<Element> missing(trail.missing.begin(), trail.missing.end());
  provenance::StoreId earlier = trail.store->previous;
  for (size_t tried = 0; earlier != 0 && tried < kMostEarlierStores; ++tried) {
    const provenance::Store& store = scene.tracker.record().stores[earlier];
    std::vector<Element> lost = inputs_of(scene, {&store.value, 1});
    std::erase_if(lost, [&](Element input) { return !missing.contains(input); });
    if (!lost.empty()) {
      causes.push_back({say<"cause.overwritten">(),
                        say<"evidence.earlier_store(who, inputs, line)">(
                            thread_name(store.by), list_of(scene, lost), line_name(store.line)),
                        store.line.number});
      break;
    }
    earlier = store.previous;
  }
  std::set<size_t> buffers;
  for (const auto& [source, value] : trail.sources) buffers.insert(source.buffer);
  const size_t kept = trail.sources.size();
  if (kept != 0 && kept == buffers.size() && trail.needs.size() >= 3 * kept &&
      std::ranges::equal(trail.missing, std::span(trail.needs).first(trail.needs.size() - kept))) {
    causes.push_back({say<"cause.overwritten">(), say<"evidence.last_term">(),
                      scene.value(trail.store->value).line.number});
  }
}

// The lesson reads the two factors of a product one after the other. If one is lost, and the other
// is multiplied by an element that another term has too, that element has taken its place.
void add_wrong_partner(const Trail& trail, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  const Element lost = trail.missing.front();
  const auto place =
      static_cast<size_t>(std::ranges::find(trail.needs, lost) - trail.needs.begin());
  if ((place ^ 1) >= trail.needs.size()) return;
  const Element partner = trail.needs[place ^ 1];
  int line = 0;
  std::map<Element, std::vector<Element>> partners;
  for (const Term& term : terms_of(trail)) {
    if (term.factors.size() != 2) continue;
    const auto first = scene.input_of(term.factors[0]);
    const auto second = scene.input_of(term.factors[1]);
    if (!first || !second || first->buffer == second->buffer) continue;
    if (*first == partner || *second == partner) line = term.line;
    partners[*first].push_back(*second);
    partners[*second].push_back(*first);
  }
  if (partners[partner].size() != 1) return;
  const Element taken = partners[partner].front();
  if (taken.buffer != lost.buffer || partners[taken].size() < 2) return;
  causes.push_back({say<"cause.other_elements(buffer)">(scene.requests[lost.buffer].name),
                    say<"evidence.partner(partner, taken, need)">(
                        name_of(scene, partner), name_of(scene, taken), name_of(scene, lost)),
                    line});
}

void add_missing(const Trail& trail, std::vector<Cause>& causes) {
  const Scene& scene = trail.scene;
  const Element lost = trail.missing.front();
  // Of its loads, the one that was nearest to the thread that stored the result.
  const auto nearness = [&](const provenance::Load* load) {
    if (load == nullptr) return 0;
    return load->by == trail.store->by ? 3 : load->by.block == trail.store->by.block ? 2 : 1;
  };
  const provenance::Load* nearest = nullptr;
  for (const provenance::Load& load : scene.tracker.record().loads) {
    if (nearness(&load) > nearness(nearest) && scene.element_at(load.address) == lost)
      nearest = &load;
  }
  const results::Phrase name = name_of(scene, lost);
  if (nearest == nullptr) {
    causes.push_back({say<"cause.never_loaded">(), say<"evidence.never_loaded(element)">(name)});
  } else {
    const provenance::Line line = scene.value(nearest->value).line;
    causes.push_back({nearness(nearest) == 3 ? say<"cause.dropped">() : say<"cause.not_passed">(),
                      say<"evidence.dropped(who, element, line)">(thread_name(nearest->by), name,
                                                                  line_name(line)),
                      line.number});
  }
  causes.back().formula = trail.store->value;
}

}  // namespace

void add_term_causes(const Trail& trail, std::vector<Cause>& causes) {
  if (!trail.conditional.empty()) {
    causes.push_back({say<"cause.conditional">(),
                      say<"evidence.conditional(inputs)">(list_of(trail.scene, trail.conditional)),
                      0, false, trail.store->value});
  }
  if (!trail.knows_sources) return;
  if (trail.missing.empty()) {
    const std::vector<Term> terms = terms_of(trail);
    add_repeated(trail, terms, causes);
    if (!trail.extra.empty()) add_foreign(trail, terms, causes);
  } else if (trail.extra.empty()) {
    add_overwritten(trail, causes);
    add_wrong_partner(trail, causes);
    add_missing(trail, causes);
  }
}

}  // namespace warpschool::grading
