#include "simulator/runtime/blindfold.h"

#include <algorithm>

#include "testing/catch.h"

namespace warpschool::runtime {
namespace {

using Bytes = std::vector<std::byte>;

Bytes counting(size_t size) {
  Bytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>(i * 7 + size);
  return bytes;
}

TEST_CASE("any piece of hidden bytes is revealed, and nothing beside it") {
  Blindfold blindfold;
  const Bytes data = counting(1003);
  Bytes decoys = data;
  blindfold.hide(decoys);
  Bytes later = counting(40);
  blindfold.hide(later);
  CHECK(decoys != data);

  for (ptrdiff_t first = 0; first < 990; ++first) {
    Bytes piece(decoys.begin() + first, decoys.begin() + first + 13);
    blindfold.reveal(piece);
    REQUIRE(piece == Bytes(data.begin() + first, data.begin() + first + 13));
  }
  for (int filler = 0; filler < 256; ++filler) {
    Bytes staged(1200, static_cast<std::byte>(filler));
    Bytes wanted = staged;
    std::ranges::copy(decoys, staged.begin() + 50);
    std::ranges::copy(data, wanted.begin() + 50);
    REQUIRE(blindfold.reveal(staged).size() == data.size());
    REQUIRE(staged == wanted);
  }
}

TEST_CASE("words that the host has rearranged stay hidden") {
  Blindfold blindfold;
  std::vector<uint32_t> words(100, 5);
  blindfold.hide(std::as_writable_bytes(std::span(words)));
  std::ranges::reverse(words);
  CHECK(blindfold.reveal(std::as_writable_bytes(std::span(words))).empty());
}

TEST_CASE("polling a flag spends the allowance once") {
  Blindfold blindfold;
  blindfold.allow(10);
  CHECK(blindfold.may_see({100, 8}));
  CHECK(blindfold.may_see({100, 8}));
  CHECK_FALSE(blindfold.may_see({200, 4}));
}

}  // namespace
}  // namespace warpschool::runtime
