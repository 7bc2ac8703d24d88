#include "grading/diagnosis/formula.h"

#include <algorithm>
#include <deque>
#include <numbers>

#include "grading/diagnosis/element_runs.h"
#include "results/say.h"

namespace warpschool::grading {
namespace {

using provenance::Operation;
using provenance::ValueId;
using results::Phrase;
using results::say;

constexpr size_t kMostValuesInFormula = 20'000;
constexpr size_t kLongestFormula = 32;  // Operators and operands.

struct Node {
  Operation operation = Operation::kConstant;
  const Node* left = nullptr;
  const Node* right = nullptr;
  double number = 0;  // Of a constant.
  Element element;    // Of an input.
  size_t length = 1;
};

bool are_alike(const Node* first, const Node* second) {
  if (first == second) return true;
  return first != nullptr && second != nullptr && first->operation == second->operation &&
         first->length == second->length && first->length <= kLongestFormula &&
         first->number == second->number && first->element == second->element &&
         are_alike(first->left, second->left) && are_alike(first->right, second->right);
}

bool is_constant(const Node* node) { return node->operation == Operation::kConstant; }
bool equals(const Node* node, double number) { return is_constant(node) && node->number == number; }

// Whether a maximum (or minimum) of `whole` and `part` is `whole`.
bool takes_in(Operation operation, const Node* whole, const Node* part) {
  return are_alike(whole, part) ||
         (whole->operation == operation && whole->length <= kLongestFormula &&
          (takes_in(operation, whole->left, part) || takes_in(operation, whole->right, part)));
}

// Builds a tree without the steps that change nothing, which idle threads leave many of.
class Builder {
 public:
  explicit Builder(bool cancels = false) : cancels_(cancels) {}

  const Node* constant(double number) { return &nodes_.emplace_back(Node{.number = number}); }
  const Node* input(Element element) {
    return &nodes_.emplace_back(Node{.operation = Operation::kInput, .element = element});
  }
  const Node* plain(Operation operation, const Node* left, const Node* right = nullptr) {
    const size_t length = 1 + left->length + (right != nullptr ? right->length : 0);
    return &nodes_.emplace_back(
        Node{operation, left, right, 0, {}, std::min(length, kLongestFormula + 1)});
  }
  const Node* nameless() {
    return &nodes_.emplace_back(
        Node{.operation = Operation::kOther, .length = kLongestFormula + 1});
  }

  const Node* simplified(Operation operation, const Node* left, const Node* right) {
    if (operation == Operation::kSubtract && cancels_ && are_alike(left, right)) return constant(0);
    if (operation == Operation::kSubtract && equals(right, 0)) return left;
    for (const auto& [one, other] : {std::pair(left, right), std::pair(right, left)}) {
      if (right == nullptr) break;
      if (operation == Operation::kAdd && equals(one, 0)) return other;
      if (operation == Operation::kMultiply && equals(one, 0)) return one;
      if (operation == Operation::kMultiply && equals(one, 1)) return other;
      const bool picks = operation == Operation::kMin || operation == Operation::kMax;
      if (picks && takes_in(operation, one, other)) return one;
    }
    return plain(operation, left, right);
  }

  const Node* step(const provenance::Value& value, const std::array<const Node*, 3>& operands,
                   bool simplifies) {
    const auto make = [&](Operation operation, const Node* left, const Node* right) {
      return simplifies ? simplified(operation, left, right) : plain(operation, left, right);
    };
    const auto [first, second, third] = operands;
    const Node* node = first;
    if (value.operation == Operation::kOther) return nameless();
    if (value.operation == Operation::kMultiplyAdd) {
      const Node* const product = make(Operation::kMultiply, first, second);
      node = third->length > 1 ? make(Operation::kAdd, third, product)
                               : make(Operation::kAdd, product, third);
    } else if (value.operation != Operation::kConvert && value.operation != Operation::kSelect) {
      node = make(value.operation, first, second);
    }
    const bool rounds = value.type == ptx::Type::f16 && value.operation != Operation::kSelect;
    return rounds ? plain(Operation::kConvert, node) : node;
  }

 private:
  bool cancels_;  // x - x is 0.
  std::deque<Node> nodes_;
};

int precedence_of(Operation operation) {
  using enum Operation;
  if (operation == kAdd || operation == kSubtract) return 1;
  return operation == kMultiply || operation == kDivide || operation == kReciprocal ? 2 : 3;
}

Phrase phrase_for(const Scene& scene, const Node& node, int context = 0) {
  if (precedence_of(node.operation) < context)
    return say<"formula.bracketed(inner)">(phrase_for(scene, node));
  const auto infix = [&](std::string_view sign, int on_the_right) {
    return say<"formula.infix(left, sign, right)">(
        phrase_for(scene, *node.left, precedence_of(node.operation)), sign,
        phrase_for(scene, *node.right, on_the_right));
  };
  const auto call = [&](std::string_view function, const Node* left, const Node* right = nullptr) {
    std::vector<Phrase> arguments = {phrase_for(scene, *left)};
    if (right != nullptr) arguments.push_back(phrase_for(scene, *right));
    return say<"formula.call(function, arguments)">(function, arguments);
  };
  using enum Operation;
  static const std::map<Operation, std::string_view> kFunctions = {
      {kSquareRoot, "sqrt"}, {kReciprocalRoot, "rsqrt"}, {kMin, "min"},      {kMax, "max"},
      {kNegate, "-"},        {kAbsolute, "abs"},         {kConvert, "half"}, {kExp2, "exp2"}};
  switch (node.operation) {
    case kConstant:
      return say<"formula.number(number)">(node.number);
    case kInput:
      return name_of(scene, node.element);
    case kAdd:
      return infix("+", 1);
    case kSubtract:
      return infix("-", 2);
    case kMultiply:
      return infix("*", 2);
    case kDivide:
      return infix("/", 3);
    case kReciprocal: {
      const Node one{.number = 1};
      return phrase_for(scene, {kDivide, &one, node.left});
    }
    default:
      break;
  }
  // __expf(x) compiles to exp2(x * log2(e)).
  const Node& inner = *node.left;
  if (node.operation == kExp2 && inner.operation == kMultiply &&
      equals(inner.right, std::numbers::log2e_v<float>)) {
    return call("exp", inner.left);
  }
  return call(kFunctions.at(node.operation), node.left, node.right);
}

Phrase formula_from(const Scene& scene, const std::vector<ValueId>& ancestry, Builder builder) {
  std::map<ValueId, const Node*> nodes = {{0, nullptr}};
  for (const ValueId each : ancestry) {
    const provenance::Value& value = scene.value(each);
    std::array<const Node*, 3> operands{};
    std::ranges::transform(value.operands, operands.begin(), [&](ValueId at) { return nodes[at]; });
    const auto is_known = [](const Node* node) { return node == nullptr || is_constant(node); };
    const Node*& node = nodes[each];
    if (const std::optional<Element> element = scene.input_of(each)) {
      node = builder.input(*element);
    } else if (value.operation == Operation::kUnknown) {
      node = builder.nameless();
    } else if (std::ranges::all_of(operands, is_known)) {
      node = builder.constant(value.number);
    } else {
      node = builder.step(value, operands, true);
    }
  }
  const Node& root = *nodes[ancestry.back()];
  return root.length > kLongestFormula || root.length == 1 ? Phrase() : phrase_for(scene, root);
}

}  // namespace

Phrase formula_of(const Scene& scene, ValueId id) {
  const std::vector<ValueId> ancestry = scene.tracker.record().ancestry({&id, 1});
  if (ancestry.empty() || ancestry.size() > kMostValuesInFormula) return {};
  const Phrase formula = formula_from(scene, ancestry, Builder(false));
  return formula.empty() ? formula_from(scene, ancestry, Builder(true)) : formula;
}

Phrase term_of(const Scene& scene, ValueId id) {
  if (const std::optional<Element> element = scene.input_of(id)) return name_of(scene, *element);
  const Phrase formula = formula_of(scene, id);
  return formula.empty() ? say<"formula.number(number)">(scene.value(id).number) : formula;
}

Phrase step_of(const Scene& scene, ValueId id) {
  const provenance::Value& value = scene.value(id);
  Builder builder;
  std::array<const Node*, 3> operands{};
  std::ranges::transform(value.operands, operands.begin(), [&](ValueId operand) {
    return operand == 0 ? nullptr : builder.constant(scene.value(operand).number);
  });
  if (value.operation == Operation::kExp2) {
    operands[0] = builder.plain(Operation::kMultiply,
                                builder.constant(operands[0]->number / std::numbers::log2e),
                                builder.constant(std::numbers::log2e_v<float>));
  }
  const Node& step = *builder.step(value, operands, false);
  return step.length > kLongestFormula ? Phrase() : phrase_for(scene, step);
}

}  // namespace warpschool::grading
