#include "execution/sandbox/wire.h"

#include <sys/socket.h>

#include <cerrno>
#include <type_traits>

namespace warpschool::sandbox::wire {
namespace {

// Both directions walk a message with the same `transfer` functions.
struct Writer {
  std::string bytes;

  void move(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }
};

struct Reader {
  int socket = -1;
  bool intact = true;

  void move(void* data, size_t size) {
    for (size_t done = 0; intact && done < size;) {
      const ssize_t count = ::recv(socket, static_cast<char*>(data) + done, size - done, 0);
      if (count > 0) done += static_cast<size_t>(count);
      intact = count > 0 || (count < 0 && errno == EINTR);
    }
  }
};

template <typename Stream, typename Value>
requires std::is_trivially_copyable_v<Value>
void transfer(Stream& stream, Value& value) { stream.move(&value, sizeof value); }

template <typename Stream, typename Container>
void transfer_size(Stream& stream, Container& container) {
  size_t size = container.size();
  transfer(stream, size);
  container.resize(size);
}

template <typename Stream>
void transfer(Stream& stream, std::string& text) {
  transfer_size(stream, text);
  stream.move(text.data(), text.size());
}

template <typename Stream>
void transfer(Stream& stream, fs::path& path) {
  std::string text = path.string();
  transfer(stream, text);
  path = text;
}

template <typename Stream>
void transfer(Stream& stream, std::map<std::string, std::string>& map) {
  std::vector<std::pair<std::string, std::string>> entries(map.begin(), map.end());
  transfer_size(stream, entries);
  for (auto& [key, value] : entries) {
    transfer(stream, key);
    transfer(stream, value);
    map[key] = value;
  }
}

template <typename Stream, typename Element>
void transfer(Stream& stream, std::vector<Element>& elements) {
  transfer_size(stream, elements);
  for (Element& element : elements) transfer(stream, element);
}

template <typename Stream, typename... Fields>
void transfer_each(Stream& stream, Fields&... fields) {
  (transfer(stream, fields), ...);
}

template <typename Stream>
void transfer(Stream& stream, Order& order) {
  Command& command = order.command;
  Policy& policy = command.policy;
  transfer_each(stream, command.argv, command.environment, command.folder, command.streams,
                policy.readable, policy.scratch, policy.scratch_is_disposable,
                policy.may_create_processes, policy.may_use_gpu, policy.confined, policy.limits,
                order.allowed);
}

template <typename Stream>
void transfer(Stream& stream, Start& start) {
  transfer_each(stream, start.applied, start.failure);
}

template <typename Stream>
void transfer(Stream& stream, Ending& ending) {
  transfer_each(stream, ending.cause, ending.code, ending.limit, ending.cpu_time, ending.out,
                ending.err);
}

}  // namespace

template <typename Message>
bool send(int socket, Message message) {
  Writer writer;
  transfer(writer, message);
  for (std::string_view rest = writer.bytes; !rest.empty();) {
    const ssize_t count = ::send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

template <typename Message>
std::optional<Message> receive(int socket) {
  Reader reader{socket};
  Message message;
  transfer(reader, message);
  if (!reader.intact) return std::nullopt;
  return message;
}

template bool send(int, Order);
template bool send(int, Start);
template bool send(int, Ending);
template bool send(int, Dismissal);
template std::optional<Order> receive(int);
template std::optional<Start> receive(int);
template std::optional<Ending> receive(int);
template std::optional<Dismissal> receive(int);

}  // namespace warpschool::sandbox::wire
