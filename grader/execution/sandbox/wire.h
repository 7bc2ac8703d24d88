#pragma once

#include <optional>
#include <string>

#include "execution/sandbox/command.h"
#include "execution/sandbox/containment.h"
#include "execution/sandbox/ending.h"

// The grader sends its warden an Order, and gets a Start, then an Ending. Its Dismissal may come
// before the Ending, to kill the child. A socket that closes without one means the grader has died.
namespace warpschool::sandbox::wire {

struct Order {
  Command command;      // With argv[0] as a path, and without descriptors.
  Containment allowed;  // The most that the warden may use.
};

struct Start {
  Containment applied;
  std::string failure;  // Why the program did not start. Empty if it did.
};

struct Dismissal {
  char unused = 0;
};

// Both fail only when the other side has gone.
template <typename Message>
bool send(int socket, Message message);
template <typename Message>
std::optional<Message> receive(int socket);

}  // namespace warpschool::sandbox::wire
