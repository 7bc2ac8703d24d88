#include "study/keyboard.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "support/errors.h"

namespace warpschool::study {
namespace {

constexpr std::array kSignals{SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,
                              SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM,
                              SIGTERM, SIGXCPU, SIGXFSZ, SIGTSTP, SIGCONT};

// Global, because signal handlers need them.
termios line_mode;
termios key_mode;
pid_t owner = 0;
std::array<struct sigaction, kSignals.size()> earlier_actions;
volatile std::sig_atomic_t resumed = 0;

// A forked worker inherits the handlers, and a background job does not have the terminal.
void set_mode(const termios& mode) {
  const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
  if (::getpid() != owner || (foreground > 0 && foreground != ::getpgrp())) return;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

// Ends or suspends the program, as the signal would have without us.
void act_by_default(int number) {
  struct sigaction by_default {};
  struct sigaction ours {};
  by_default.sa_handler = SIG_DFL;
  ::sigaction(number, &by_default, &ours);
  ::raise(number);
  ::sigaction(number, &ours, nullptr);
}

void on_signal(int number) {
  const int interrupted_errno = errno;
  if (number != SIGCONT) {
    set_mode(line_mode);
    act_by_default(number);
  }
  set_mode(key_mode);
  resumed = 1;
  errno = interrupted_errno;
}

std::optional<char> next_byte(std::chrono::milliseconds patience) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (::poll(&input, 1, static_cast<int>(patience.count())) <= 0) return std::nullopt;
  char byte = 0;
  return ::read(STDIN_FILENO, &byte, 1) == 1 ? byte : Keyboard::kEnd;
}

}  // namespace

Keyboard::Keyboard() {
  if (::tcgetattr(STDIN_FILENO, &line_mode) != 0) support::throw_errno("cannot read the terminal");
  owner = ::getpid();
  key_mode = line_mode;
  key_mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  key_mode.c_cc[VMIN] = 1;
  key_mode.c_cc[VTIME] = 0;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    ::sigaction(kSignals[i], nullptr, &earlier_actions[i]);
    if (earlier_actions[i].sa_handler != SIG_IGN) ::sigaction(kSignals[i], &action, nullptr);
  }
  set_mode(key_mode);
}

Keyboard::~Keyboard() {
  set_mode(line_mode);
  for (size_t i = 0; i < kSignals.size(); ++i) {
    ::sigaction(kSignals[i], &earlier_actions[i], nullptr);
  }
}

std::optional<char> Keyboard::next_key(std::chrono::milliseconds patience) const {
  if (resumed != 0) {
    resumed = 0;
    return kRedraw;
  }
  const std::optional<char> byte = next_byte(patience);
  if (byte != '\033') return byte;
  // The rest of an escape sequence would read as keys of its own: the up arrow ends in "A".
  constexpr std::chrono::milliseconds kSequenceGap(20);
  while (next_byte(kSequenceGap).value_or(kEnd) != kEnd) {
  }
  return std::nullopt;
}

}  // namespace warpschool::study
