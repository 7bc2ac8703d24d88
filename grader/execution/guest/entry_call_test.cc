#include "execution/guest/entry_call.h"

#include <bit>

#include "execution/sessions/entry_call.h"
#include "testing/catch.h"

namespace warpschool::guest {
namespace {

using sessions::Argument;
using sessions::ValueKind;

Argument argument(int64_t value) { return {ValueKind::kInteger, static_cast<uint64_t>(value)}; }
Argument argument(int value) { return argument(int64_t{value}); }
Argument argument(float value) { return {ValueKind::kFloat, std::bit_cast<uint32_t>(value)}; }
Argument argument(double value) { return {ValueKind::kDouble, std::bit_cast<uint64_t>(value)}; }
Argument argument(const std::vector<std::byte>& bytes) {
  return {ValueKind::kHostMemory, 0, bytes};
}

// Through both sides of the protocol.
template <typename Function, typename... Values>
sessions::CallResult call(Function* function, ValueKind returns, const Values&... values) {
  const sessions::Call sent{"entry", {argument(values)...}, returns};
  protocol::Writer request;
  sessions::put_call(request, sent);
  protocol::Reader request_reader(request.payload());
  EntryCall received(request_reader);
  CHECK(received.entry() == "entry");
  CHECK(request_reader.at_end());
  received.invoke(reinterpret_cast<void*>(function));

  protocol::Writer reply;
  received.put_result(reply);
  protocol::Reader reply_reader(reply.payload());
  sessions::CallResult result;
  sessions::take_result(reply_reader, sent, result);
  CHECK(reply_reader.at_end());
  return result;
}

template <typename... Values>
void check_that_they_arrive(Values... sent) {
  static std::tuple<Values...> arrived;
  void (*const keep)(Values...) = [](Values... values) { arrived = {values...}; };
  call(keep, ValueKind::kNone, sent...);
  CHECK(arrived == std::tuple(sent...));
}

TEST_CASE("an entry gets its arguments in order, in registers and on the stack") {
  check_that_they_arrive(-1, 2.5F, int64_t{1} << 40, -0.1);
  check_that_they_arrive(1, 2, 3, 4, 5, 6, 7, 8, 9, -10, 11, 12, 13, 14, 15, INT64_MIN);
  check_that_they_arrive(0.5F, 1, 1e300, 2, 3, 1e-40F, 4, -3.0, 5, 6.F, 6, 7.0, 7, 8.F, 9.0, -8);
}

TEST_CASE("an entry's result comes back with its bits, and none is 0") {
  CHECK(call(
            +[] { return -2.5F; }, ValueKind::kFloat)
            .bits == std::bit_cast<uint32_t>(-2.5F));
  CHECK(call(
            +[] { return 0.1; }, ValueKind::kDouble)
            .bits == std::bit_cast<uint64_t>(0.1));
  CHECK(call(
            +[] { return UINT64_MAX - 1; }, ValueKind::kInteger)
            .bits == UINT64_MAX - 1);
  CHECK(call(
            +[] { return 7; }, ValueKind::kNone)
            .bits == 0);
}

TEST_CASE("each piece of host memory goes in and comes back on its own") {
  using Bytes = std::vector<std::byte>;
  const auto swap =
      +[](std::byte* a, int i, std::byte* /*empty*/, std::byte* b) { std::swap(a[i], b[0]); };
  const Bytes first{std::byte{1}, std::byte{2}};
  const Bytes second{std::byte{3}};
  const std::vector<Bytes> expected{{std::byte{1}, std::byte{3}}, {}, {std::byte{2}}};
  const bool same = call(swap, ValueKind::kNone, first, 1, Bytes(), second).host_memory == expected;
  CHECK(same);
}

TEST_CASE("a request that is cut short or has too many arguments is refused") {
  const auto request_of = [](protocol::ValueKind kind, uint32_t count) {
    protocol::Writer request;
    request.put_text("entry").put(protocol::ValueKind::kNone).put(count);
    for (uint32_t i = 0; i < count; ++i)
      request.put(kind).put_text("").put(uint64_t{0}).put(uint64_t{i});
    return request.payload();
  };
  const auto read = [](const std::string& request) {
    protocol::Reader reader(request);
    const EntryCall received(reader);
  };
  const std::string whole = request_of(protocol::ValueKind::kInteger, 2);
  CHECK_NOTHROW(read(whole));
  for (size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(read(whole.substr(0, size)), protocol::MalformedMessage);
  CHECK_THROWS_AS(read(request_of(protocol::ValueKind::kInteger, protocol::kMaxArguments + 1)),
                  std::out_of_range);
  CHECK_THROWS_AS(read(request_of(protocol::ValueKind::kFloat, protocol::kMaxFloatArguments + 1)),
                  std::out_of_range);
}

}  // namespace
}  // namespace warpschool::guest
