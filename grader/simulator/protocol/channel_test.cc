#include "simulator/protocol/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <thread>

#include "support/files.h"
#include "testing/catch.h"

namespace warpschool::protocol {
namespace {

enum class Kind : uint8_t { kFirst, kSecond };

struct Sockets {
  Sockets() {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
    near = support::Descriptor(ends[0]);
    far = support::Descriptor(ends[1]);
  }

  support::Descriptor near;
  support::Descriptor far;
};

TEST_CASE("a message larger than the socket's buffer arrives whole") {
  const Sockets sockets;
  const std::string text(3'000'000, 'x');
  std::jthread sender([&] {
    Channel(sockets.far.get()).send(Kind::kSecond, Writer().put<int16_t>(-7).put_text(text));
  });
  const Message message = Channel(sockets.near.get()).receive().value();
  CHECK(message.is(Kind::kSecond));
  Reader reader(message.payload);
  CHECK(reader.get<int16_t>() == -7);
  CHECK((reader.get_text() == text));
  CHECK(reader.at_end());
  CHECK_THROWS_AS(reader.get<char>(), MalformedMessage);
}

TEST_CASE("a length that lies is refused") {
  const std::string payload = Writer().put<uint64_t>(UINT64_MAX).payload();
  CHECK_THROWS_WITH(Reader(payload).get_text(), "a message ends too early");

  const Sockets sockets;
  Channel channel(sockets.near.get());
  Channel(sockets.far.get()).send(Kind::kFirst);
  std::string header(16, '\0');
  REQUIRE(read(sockets.near.get(), header.data(), header.size()) == 16);
  header.replace(8, 8, payload);
  support::write_all(sockets.far.get(), header + "printed by mistake");
  CHECK_THROWS_WITH(channel.receive(), "a message is too long");
  CHECK_THROWS_WITH(channel.receive(), "bytes arrived that are not a message");
}

TEST_CASE("a stalled or departed peer ends the wait") {
  Sockets sockets;
  std::vector<short> waits;
  Channel channel(sockets.near.get(), [&](short events) {
    waits.push_back(events);
    return false;
  });
  CHECK_FALSE(channel.receive());
  CHECK_FALSE(channel.send(Kind::kFirst, Writer().put_text(std::string(30'000'000, 'x'))));
  CHECK(waits == std::vector<short>{POLLIN, POLLOUT});
  sockets.far.close();
  CHECK_FALSE(channel.send(Kind::kFirst));
  CHECK_FALSE(channel.receive());
}

}  // namespace
}  // namespace warpschool::protocol
