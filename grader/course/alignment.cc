#include "course/alignment.h"

#include <algorithm>
#include <limits>

#include "course/python/statements.h"

namespace warpschool::course {
namespace {

constexpr int64_t kEditCost = 4000;
constexpr int64_t kGuardEditCost = 5000;
// However long it is, or a blank would sooner swallow it, along with the guards on the way.
constexpr int64_t kEditsForARun = 4;
constexpr int64_t kStrayCost = 3000;
// Less, so that a helper's own mistake is not blamed on the given brace before it.
constexpr int64_t kStrayInRoomCost = 2000;
// More, so that a given function with many edits is not taken for a helper.
constexpr int64_t kOuterBraceCost = 1000 * kEditCost;
// These only break ties: one hole should not swallow the filling of the next, nor a room that of a
// hole beside it.
constexpr int64_t kEmptyHoleCost = 100;
constexpr int64_t kTieCost = 1;

// For each token, where the balanced piece that it begins ends; kNowhere if it begins none.
std::vector<size_t> piece_ends(const Code& code) {
  std::vector<size_t> ends(code.size(), kNowhere);
  for (size_t at = code.size(); at-- > 0;) {
    if (code.is(at, ") ] }")) continue;
    size_t next = at + 1;
    if (!code.is(at, "( [ {")) {
      ends[at] = next;
      continue;
    }
    while (next < code.size() && ends[next] != kNowhere) next = ends[next];
    if (is_among(code[at].text + code[next].text, "() [] {}")) ends[at] = next + 1;
  }
  return ends;
}

// Where the piece that an open slot could take at each token ends.
class Pieces {
 public:
  explicit Pieces(const Code& code) : code_(code), balanced_(piece_ends(code)) {}

  size_t end(const Slot& slot, size_t at) const {
    if (at >= code_.size()) return kNowhere;
    if (slot.takes == Slot::Takes::kStatements)
      return python::begins_statement(code_, at) ? python::statement_end(code_, at) : kNowhere;
    return python::is_layout(code_, at) ? kNowhere : balanced_[at];
  }

 private:
  const Code& code_;
  std::vector<size_t> balanced_;
};

enum class Move : uint8_t { kKeep, kFill, kLeave, kStray, kAdd, kAddRun, kRemove };

struct Choice {
  Move move = Move::kAdd;
  bool ends_run = true;  // Nothing further on is a better place for a run of additions to end.
};

int64_t piece_cost(const Slot& slot, const Token& first) {
  if (slot.kind == Slot::Kind::kRoom) return kTieCost;
  if (first.kind == Token::Kind::kDirective) return 2 * kTieCost;
  return slot.needs_value && first.text == ";" ? kTieCost : 0;
}

// The best first move from every pair of a slot and a token, worked out from the end backwards.
std::vector<std::vector<Choice>> best_moves(const std::vector<Slot>& slots, const Code& code,
                                            const Pieces& pieces) {
  const size_t count = code.size();
  std::vector choices(slots.size() + 1, std::vector<Choice>(count + 1));
  std::vector<int64_t> cost(count + 1);
  std::vector<int64_t> later(count + 1);
  for (size_t at = 0; at <= count; ++at) cost[at] = static_cast<int64_t>(count - at) * kEditCost;
  for (size_t slot = slots.size(); slot-- > 0;) {
    std::swap(cost, later);
    const Slot& here = slots[slot];
    const bool is_room = here.kind == Slot::Kind::kRoom;
    const int64_t adding = guard_around(slots, slot) != nullptr ? kGuardEditCost : kEditCost;
    const int64_t removing = here.is_outer_brace ? kOuterBraceCost
                             : here.is_guard()   ? kGuardEditCost
                                                 : kEditCost;
    int64_t after_run = std::numeric_limits<int64_t>::max();
    for (size_t at = count + 1; at-- > 0;) {
      cost[at] = std::numeric_limits<int64_t>::max();
      const auto consider = [&](Move move, int64_t total) {
        if (total >= cost[at]) return;
        cost[at] = total;
        choices[slot][at].move = move;
      };
      if (here.is_open()) {
        const bool in_reach = !is_room || !code.balanced() || code.opener_around(at) == kNowhere;
        if (const size_t end = pieces.end(here, at); end != kNowhere && in_reach)
          consider(Move::kFill, cost[end] + piece_cost(here, code[at]));
        consider(Move::kLeave, later[at]);
        if (at < count && here.takes == Slot::Takes::kTokens && !(is_room && code.balanced()))
          consider(Move::kStray, cost[at + 1] + (is_room ? kStrayInRoomCost : kStrayCost));
        continue;
      }
      if (at < count && here.matches(code[at])) consider(Move::kKeep, later[at + 1]);
      consider(Move::kRemove, later[at] + removing);
      if (at < count) consider(Move::kAdd, cost[at + 1] + adding);
      if (at < count) consider(Move::kAddRun, after_run + kEditsForARun * adding);
      choices[slot][at].ends_run = cost[at] <= after_run;
      after_run = std::min(after_run, cost[at]);
    }
    for (size_t at = 0; here.kind == Slot::Kind::kHole && at <= count; ++at) {
      if (choices[slot][at].move == Move::kLeave) cost[at] += kEmptyHoleCost;
    }
  }
  return choices;
}

bool ends_statement(const Slot& slot) {
  return slot.kind == Slot::Kind::kRoom || slot.takes == Slot::Takes::kStatements ||
         is_among(slot.token.text, "; { }");
}

}  // namespace

const Span* guard_around(const std::vector<Slot>& slots, size_t slot) {
  if (slot == 0 || slot == slots.size()) return nullptr;
  const Slot& before = slots[slot - 1];
  const Slot& after = slots[slot];
  if (after.is_guard() && (before.span == after.span || !ends_statement(before))) return after.span;
  if (!before.is_guard() || ends_statement(before)) return nullptr;
  return before.token.text == ")" && before.span->text.starts_with("if") ? nullptr : before.span;
}

std::vector<Step> align(const std::vector<Slot>& slots, const Code& code) {
  const Pieces pieces(code);
  const std::vector<std::vector<Choice>> choices = best_moves(slots, code, pieces);
  std::vector<Step> steps;
  for (size_t slot = 0, at = 0; slot < slots.size() || at < code.size();) {
    switch (choices[slot][at].move) {
      case Move::kKeep:
        steps.push_back({Step::Kind::kKept, slot++, at++});
        break;
      case Move::kFill:
        for (const size_t end = pieces.end(slots[slot], at); at < end; ++at)
          steps.push_back({Step::Kind::kFilled, slot, at});
        break;
      case Move::kLeave:
        ++slot;
        break;
      case Move::kStray:
        steps.push_back({Step::Kind::kStray, slot, at++});
        break;
      case Move::kAdd:
        steps.push_back({Step::Kind::kAdded, slot, at++});
        break;
      case Move::kAddRun:
        do {
          steps.push_back({Step::Kind::kAdded, slot, at++});
        } while (!choices[slot][at].ends_run);
        break;
      case Move::kRemove:
        steps.push_back({Step::Kind::kRemoved, slot++, at});
        break;
    }
  }
  return steps;
}

}  // namespace warpschool::course
