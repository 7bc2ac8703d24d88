#include <sys/resource.h>

#include <csignal>

#include "support/digest.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"

namespace warpschool::support {

using namespace std::string_literals;

TEST_CASE("text is decoded as editors save it") {
  const std::string clean = "a = 1 // 中😀\nb\n";
  CHECK(decode_text("\xEF\xBB\xBF"
                    "a = 1 // 中😀\r\nb\r\n") == clean);
  CHECK(decode_text("a = 1 // 中😀\rb\r") == clean);
  CHECK(decode_text("\xFF\xFE"
                    "a\0\x2D\x4E\x3D\xD8\x00\xDE\r\0\n\0"s) == "a中😀\n");
  CHECK(decode_text("\xFE\xFF\0a\x4E\x2D"s) == "a中");
  CHECK(decode_text("a\0b\0"s) == "ab");
  CHECK(decode_text("caf\xE9 \x93x\x94") == "café “x”");
}

TEST_CASE("full-width and curly characters fold to ASCII") {
  CHECK(fold_to_ascii("９６０，“Ｂ”\u3000−1 é") == "960,\"B\" -1 é");
}

TEST_CASE("printable text cannot steer a terminal") {
  CHECK(printable("a\033[2J\a\r\xC2\x9B\tb\n中") == "a?[2J???\tb\n中");
}

TEST_CASE("digests are SHA-256, and seeds never change") {
  CHECK(digest("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK(digest_of({"ab", "c"}) != digest_of({"a", "bc"}));
  CHECK(seed_from({"abc"}) == 0xaab5f9ae99b2e38fU);
}

TEST_CASE("small text helpers") {
  CHECK(nearest("chekc", {"list", "check", "hint"}) == "check");
  CHECK(split_lines("a\r\n\nb\n") == std::vector<std::string>{"a", "", "b"});
  CHECK(counted(1, "pass") + ", " + counted(2, "pass") == "1 pass, 2 passes");
  CHECK(counted(1, "half") + ", " + counted(2, "half") == "1 half, 2 halves");
  CHECK_FALSE(parse_integer("12x"));
}

TEST_CASE("a write that fails half way leaves the old file whole") {
  const ScratchFolder scratch;
  const fs::path path = scratch.path() / "progress.json";
  write_file_atomically(path, "old");

  rlimit before{};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tiny{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tiny);
  std::string message;
  try {
    write_file_atomically(path, std::string(1000, 'x'));
  } catch (const ToolError& error) {
    message = error.what();
  }
  ::setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  CHECK(message == "cannot write " + path.string() + ": File too large");
  CHECK(read_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

}  // namespace warpschool::support
