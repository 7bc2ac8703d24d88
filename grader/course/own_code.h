#pragma once

#include <vector>

#include "course/alignment.h"
#include "course/given_names.h"
#include "results/finding.h"

namespace warpschool::course {

// A student's file as the compiler will see it: their macros are expanded, and it is known whose
// each token is.
struct OwnedCode {
  enum class Owner : uint8_t { kGiven, kGuard, kStudent };
  // What the student wrote between two given tokens.
  struct Piece {
    const Slot* slot = nullptr;  // The last of those that it fills.
    size_t begin = 0;
    size_t end = 0;
  };

  Code code;
  std::vector<Owner> owners;
  std::vector<Piece> fillings;
  std::vector<Piece> additions;

  bool is(size_t at, Owner owner) const { return at < owners.size() && owners[at] == owner; }
};

struct OwnCodeVerdict {
  std::vector<Token> tokens;  // To compile, if nothing is refused.
  std::vector<results::Finding> refused;
};

// Judges what the student wrote in the open slots, whose brackets must be balanced: nothing in it
// may change what the given code means.
OwnCodeVerdict judge_own_code(const std::vector<Slot>& slots, const Code& code,
                              const std::vector<Step>& steps, const GivenNames& given);

results::Finding refusal_at(int line, results::Phrase message);

bool is_unroll_pragma(const Token& token);

}  // namespace warpschool::course
