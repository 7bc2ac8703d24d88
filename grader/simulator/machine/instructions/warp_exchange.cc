#include "simulator/machine/grid.h"
#include "simulator/machine/instructions/action.h"
#include "simulator/machine/instructions/collective.h"
#include "simulator/machine/instructions/families.h"
#include "simulator/machine/isa/atomic.h"

namespace warpschool::machine {
namespace {

using ptx::Operand;

// What the lanes of a collective have brought to it.
struct Offers {
  LaneMask lanes = 0;
  Lanes64 values{};
  Taint taint;
};

// What each lane of a party takes away.
struct Outcome {
  Lanes64 values{};
  Lanes64 flags{};
  Taint taint;
};

Slot mask_operand(Decoder& decoder) {
  if (!decoder.take("sync")) throw Undecodable{};
  return decoder.exact_source(decoder.operand(decoder.operand_count() - 1), ptx::Type::b32);
}

// d[|p], a, ..., mask: every lane's `a` is read before any result is written.
class Exchange : public Collective {
 public:
  explicit Exchange(Decoder& decoder, ptx::Type type)
      : Collective(mask_operand(decoder)),
        offer_(decoder.source(decoder.operand(1), type)),
        negated_(decoder.operand(1).negated) {
    const Operand& result = decoder.operand(0);
    const bool paired = result.kind == Operand::Kind::kPair;
    result_ = decoder.destination(paired ? result.elements.front() : result);
    if (paired) flag_ = decoder.destination(result.elements.back());
  }

  void complete(Warp& warp, std::span<const Party> parties) const final {
    Offers offers;
    for (const Party& party : parties) exchange_of(party).add_offers(warp, party.lanes, offers);
    for (const Party& party : parties) {
      const Exchange& exchange = exchange_of(party);
      const Outcome outcome = exchange.outcome(warp, party.lanes, offers);
      warp.registers.set(exchange.result_, party.lanes, outcome.values);
      warp.registers.set_taint(exchange.result_, party.lanes, outcome.taint);
      if (exchange.flag_) warp.registers.set(*exchange.flag_, party.lanes, outcome.flags);
    }
  }

 private:
  virtual Outcome outcome(Warp& warp, LaneMask lanes, const Offers& offers) const = 0;

  static const Exchange& exchange_of(const Party& party) {
    return static_cast<const Exchange&>(*party.instruction);
  }

  void add_offers(const Warp& warp, LaneMask lanes, Offers& offers) const {
    const Lanes64 values = warp.registers.get(offer_);
    for (const unsigned lane : EachBit(lanes)) offers.values[lane] = values[lane] ^ negated_;
    offers.lanes |= lanes;
    const Taint taint = warp.registers.taint(offer_, lanes);
    if (taint.lanes != 0) offers.taint = {offers.taint.lanes | taint.lanes, taint.origin};
  }

  Slot offer_;
  bool negated_;
  Slot result_;
  std::optional<Slot> flag_;
};

class Shuffle final : public Exchange {
 public:
  explicit Shuffle(Decoder& decoder)
      : Exchange(decoder, ptx::Type::b32),
        mode_(mode_of(decoder)),
        selector_(decoder.exact_source(decoder.operand(2), ptx::Type::b32)),
        limits_(decoder.exact_source(decoder.operand(3), ptx::Type::b32)) {}

 private:
  enum class Mode : uint8_t { kUp, kDown, kButterfly, kIndex };

  static Mode mode_of(Decoder& decoder) {
    if (decoder.take("up")) return Mode::kUp;
    if (decoder.take("down")) return Mode::kDown;
    if (decoder.take("bfly")) return Mode::kButterfly;
    if (decoder.take("idx")) return Mode::kIndex;
    throw Undecodable{};
  }

  // Nothing when it lies outside the lane's segment.
  std::optional<unsigned> source_of(unsigned lane, uint32_t selector, uint32_t limits) const {
    const unsigned step = selector % kWarpSize;
    const unsigned segment = (limits >> 8) % kWarpSize;
    const unsigned bound = (lane & segment) | (limits % kWarpSize & ~segment);
    if (mode_ == Mode::kUp) return lane >= step + bound ? std::optional(lane - step) : std::nullopt;
    unsigned source = (lane & segment) | (step & ~segment);
    if (mode_ == Mode::kDown) source = lane + step;
    if (mode_ == Mode::kButterfly) source = lane ^ step;
    return source <= bound ? std::optional(source) : std::nullopt;
  }

  Outcome outcome(Warp& warp, LaneMask lanes, const Offers& offers) const override {
    const Lanes32& selectors = warp.registers.narrow(selector_);
    const Lanes32& limits = warp.registers.narrow(limits_);
    Outcome result{.taint = warp.registers.taint(selector_, lanes)};
    Lanes32 sources{};
    LaneMask inherited = 0;
    LaneMask unanswered = 0;
    for (const unsigned lane : EachBit(lanes)) {
      const auto within = source_of(lane, selectors[lane], limits[lane]);
      const unsigned source = sources[lane] = within.value_or(lane);
      result.flags[lane] = within.has_value();
      result.values[lane] = offers.values[source];
      if (has_lane(offers.taint.lanes, source)) inherited |= lane_bit(lane);
      if (!has_lane(offers.lanes, source)) unanswered |= lane_bit(lane);
    }
    if (warp.grid.is_followed) warp.grid.notify(&Observer::on_shuffle, sources);
    if (unanswered != 0) result.taint.origin = {warp.place.site, Origin::Source::kShuffle, true};
    if (inherited != 0) result.taint.origin = offers.taint.origin;
    result.taint.lanes |= inherited | unanswered;
    return result;
  }

  Mode mode_;
  Slot selector_;
  Slot limits_;
};

struct Answer {
  uint64_t value = 0;
  bool flag = false;
};

// A vote, match or reduction: `rule(members, own value, offers)` gives a lane's answer.
template <typename Rule>
class Survey final : public Exchange {
 public:
  Survey(Decoder& decoder, ptx::Type type, Rule rule)
      : Exchange(decoder, type),
        rule_(rule),
        depends_on_own_value_(decoder.instruction().opcode == "match"),
        spreads_taint_(decoder.instruction().opcode == "redux") {}

 private:
  Outcome outcome(Warp& warp, LaneMask lanes, const Offers& offers) const override {
    Outcome result{.taint = offers.taint};
    std::optional<LaneMask> answered;
    Answer answer;
    for (const unsigned lane : EachBit(lanes)) {
      const LaneMask members = mask_of(warp, lane) & offers.lanes;
      if (depends_on_own_value_ || answered != members) {
        answer = rule_(members, offers.values[lane], offers.values);
      }
      answered = members;
      result.values[lane] = answer.value;
      result.flags[lane] = answer.flag;
      if (spreads_taint_ && (members & offers.taint.lanes) != 0)
        result.taint.lanes |= lane_bit(lane);
    }
    return result;
  }

  Rule rule_;
  bool depends_on_own_value_;
  bool spreads_taint_;
};

template <typename Rule>
Decoded survey(Decoder& decoder, ptx::Type type, uint16_t steps, Rule rule) {
  return {std::make_unique<Survey<Rule>>(decoder, type, rule), steps};
}

LaneMask lanes_equal_to(uint64_t value, LaneMask members, const Lanes64& values) {
  return lanes_where(members, [&](unsigned lane) { return values[lane] == value; });
}

class WarpBarrier final : public Collective {
 public:
  explicit WarpBarrier(Decoder& decoder) : Collective(mask_operand(decoder)) {}

  void complete(Warp& warp, std::span<const Party> parties) const override {
    LaneMask done = 0;
    for (const Party& party : parties) {
      for (const unsigned lane : EachBit(party.lanes)) {
        if (has_lane(done, lane)) continue;
        const LaneMask members = party.instruction->mask_of(warp, lane) | lane_bit(lane);
        warp.grid.notify(&Observer::on_warp_sync, warp.place, members | ~warp.present);
        done |= members;
      }
    }
  }
};

// d|p, mask: the lowest lane wins.
class Election final : public Exchange {
 public:
  explicit Election(Decoder& decoder) : Exchange(decoder, ptx::Type::b32) {}

 private:
  Outcome outcome(Warp& warp, LaneMask lanes, const Offers& offers) const override {
    Outcome result;
    for (const unsigned lane : EachBit(lanes)) {
      result.values[lane] = first_lane(mask_of(warp, lane) & offers.lanes);
      result.flags[lane] = result.values[lane] == lane ? 1 : 0;
    }
    return result;
  }
};

}  // namespace

Decoded decode_election(Decoder& decoder) { return {std::make_unique<Election>(decoder), 8}; }

Decoded decode_active_mask(Decoder& decoder) {
  const Slot result = decoder.destination(decoder.operand(0));
  return {behaviour_from(
      [=](Warp& warp, LaneMask lanes) { warp.registers.fill(result, lanes, lanes); })};
}

Decoded decode_warp_barrier(Decoder& decoder) {
  return {std::make_unique<WarpBarrier>(decoder), 8};
}

Decoded decode_shuffle(Decoder& decoder) {
  return {std::make_unique<Shuffle>(decoder), 12, Category::kShuffle};
}

Decoded decode_vote(Decoder& decoder) {
  const bool ballot = decoder.take("ballot");
  const bool if_none = decoder.take("uni");
  const bool if_all = decoder.take("all") || if_none;
  const bool if_any = decoder.take("any");
  if (!ballot && !if_all && !if_any) throw Undecodable{};
  const auto count = [=](LaneMask members, uint64_t /*own*/, const Lanes64& values) {
    const LaneMask ayes = lanes_equal_to(1, members, values);
    const bool carried = (if_all && ayes == members) || (ayes == 0 ? if_none : if_any);
    return Answer{ballot ? ayes : LaneMask{carried}};
  };
  return survey(decoder, ptx::Type::pred, 12, count);
}

Decoded decode_match(Decoder& decoder) {
  const bool all = decoder.take_one_of({"any", "all"}) == 1U;
  const auto match = [=](LaneMask members, uint64_t own, const Lanes64& values) {
    const LaneMask equal = lanes_equal_to(own, members, values);
    return Answer{all && equal != members ? 0 : equal, equal == members};
  };
  return survey(decoder, decoder.type(), 64, match);
}

Decoded decode_reduction(Decoder& decoder) {
  const auto operation = isa::decode_atomic(decoder.instruction());
  if (!operation || !decoder.take_one_of({"add", "min", "max", "and", "or", "xor"}))
    throw Undecodable{};
  const auto reduce = [combine = operation->in_global](LaneMask members, uint64_t own,
                                                       const Lanes64& values) {
    if (members == 0) return Answer{own};
    uint64_t total = values[first_lane(members)];
    for (const unsigned lane : EachBit(members & (members - 1))) {
      total = combine(total, values[lane], 0);
    }
    return Answer{total};
  };
  return survey(decoder, operation->type, 16, reduce);
}

}  // namespace warpschool::machine
