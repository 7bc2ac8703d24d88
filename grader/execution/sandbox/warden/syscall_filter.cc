#include "execution/sandbox/warden/syscall_filter.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>

namespace warpschool::warden {
namespace {

constexpr uint32_t kRefuse = SCMP_ACT_ERRNO(EPERM);
constexpr uint32_t kPretendAbsent = SCMP_ACT_ERRNO(ENOSYS);
constexpr uint64_t kIntBits = 0xffffffff;

using Conditions = std::initializer_list<scmp_arg_cmp>;

scmp_arg_cmp has_bits(unsigned argument, uint64_t mask, uint64_t bits) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, bits};
}
scmp_arg_cmp is(unsigned argument, uint64_t value) { return has_bits(argument, kIntBits, value); }
scmp_arg_cmp is_not(unsigned argument, uint64_t value) { return {argument, SCMP_CMP_NE, value, 0}; }

class Rules {
 public:
  void add(uint32_t action, int call, Conditions conditions = {}) {
    const int result = ::seccomp_rule_add_array(
        context_.get(), action, call, static_cast<unsigned>(conditions.size()), conditions.begin());
    intact_ = intact_ && result == 0;
  }

  // Skips the calls that this architecture lacks.
  void add(uint32_t action, std::initializer_list<const char*> names, Conditions conditions = {}) {
    for (const char* name : names) {
      const int call = ::seccomp_syscall_resolve_name(name);
      if (call >= 0) add(action, call, conditions);
    }
  }

  SyscallFilter load() {
    if (!intact_ || ::seccomp_load(context_.get()) != 0) return {};
    return {.loaded = true, .alarm = std::max(-1, ::seccomp_notify_fd(context_.get()))};
  }

 private:
  std::unique_ptr<void, void (*)(void*)> context_{::seccomp_init(SCMP_ACT_ALLOW),
                                                  ::seccomp_release};
  bool intact_ = true;
};

void deny_kernel_services(Rules& rules) {
  rules.add(kRefuse, {"add_key", "bpf", "chroot", "fanotify_init", "keyctl", "mount", "mq_open",
                      "msgget", "open_by_handle_at", "perf_event_open", "request_key", "semget",
                      "setns", "shmat", "shmget", "syslog", "unshare", "userfaultfd"});
  // A filter cannot see the arguments of these, and libraries fall back to the older calls.
  rules.add(kPretendAbsent, {"clone3", "io_uring_setup", "openat2"});
}

// Landlock does not guard a file's attributes, nor, before version 3, its length.
void deny_changes_to_files(Rules& rules) {
  rules.add(kRefuse, {"chmod", "fchmod", "fchmodat", "chown", "fchown", "fchownat", "lchown",
                      "setxattr", "fsetxattr", "lsetxattr", "removexattr", "fremovexattr",
                      "lremovexattr", "utime", "utimes", "utimensat", "futimesat", "truncate"});
  // fchmodat2, setxattrat, removexattrat and file_setattr, whose names libseccomp may not know.
  for (const int call : {452, 463, 466, 469}) rules.add(kPretendAbsent, call);
  rules.add(kRefuse, {"open"}, {has_bits(1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC)});
  rules.add(kRefuse, {"openat"}, {has_bits(2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC)});
  rules.add(SCMP_ACT_ERRNO(EOPNOTSUPP), {"fallocate"});  // It can pass the limit on a file's size.
}

void deny_other_processes(Rules& rules, bool signals_are_scoped) {
  rules.add(kRefuse, {"ptrace", "process_vm_readv", "process_vm_writev", "process_madvise", "kcmp",
                      "pidfd_getfd", "pidfd_send_signal", "setpriority", "ioprio_set"});
  rules.add(kRefuse, {"prlimit64"}, {is_not(0, 0)});
  rules.add(kRefuse, {"ioctl"}, {is(1, TIOCSTI)});
  if (signals_are_scoped) return;
  rules.add(kRefuse, {"kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"},
            {is_not(0, static_cast<uint64_t>(::getpid()))});
  for (const int request : {F_SETOWN, F_SETOWN_EX}) rules.add(kRefuse, {"fcntl"}, {is(1, request)});
  for (const int request : {FIOSETOWN, SIOCSPGRP}) rules.add(kRefuse, {"ioctl"}, {is(1, request)});
}

// The warden finds descendants by their session, and reads their descriptors in /proc.
void deny_hiding(Rules& rules) {
  rules.add(kRefuse, {"setsid", "setpgid"});
  rules.add(kRefuse, {"prctl"}, {is(0, PR_SET_DUMPABLE)});
}

// The C library and the GPU's driver open local sockets unasked, and carry on if none answers.
void deny_network(Rules& rules, uint32_t offence) {
  constexpr uint64_t kTypeBits = 0xf;
  rules.add(offence, {"socket"}, {is_not(0, AF_UNIX)});
  rules.add(SCMP_ACT_ERRNO(ENOENT), {"connect"});
  rules.add(kRefuse, {"accept", "accept4"});
  for (const int type : {SOCK_DGRAM, SOCK_RAW}) {  // These could send without connecting.
    rules.add(kRefuse, {"socket", "socketpair"}, {is(0, AF_UNIX), has_bits(1, kTypeBits, type)});
  }
}

SyscallFilter try_loading(const sandbox::Policy& policy, bool signals_are_scoped,
                          uint32_t offence) {
  Rules rules;
  deny_kernel_services(rules);
  deny_changes_to_files(rules);
  deny_other_processes(rules, signals_are_scoped);
  deny_hiding(rules);
  deny_network(rules, offence);
  if (policy.may_create_processes) {
    rules.add(kRefuse, {"clone"}, {has_bits(0, CLONE_NEWUSER, CLONE_NEWUSER)});
  } else {
    rules.add(offence, {"fork", "vfork"});
    rules.add(offence, {"clone"}, {has_bits(0, CLONE_THREAD, 0)});
  }
  return rules.load();
}

}  // namespace

SyscallFilter load_syscall_filter(const sandbox::Policy& policy, bool signals_are_scoped) {
  // A GPU's driver may try to start its helper program, which is no offence of the student's.
  if (!policy.may_use_gpu) {
    const SyscallFilter filter = try_loading(policy, signals_are_scoped, SCMP_ACT_NOTIFY);
    if (filter.loaded) return filter;
  }
  return try_loading(policy, signals_are_scoped, kRefuse);
}

std::optional<sandbox::Cause> read_alarm(int alarm) {
  seccomp_notif* notice = nullptr;
  ::seccomp_api_get();  // Makes libseccomp find out what the kernel supports.
  if (::seccomp_notify_alloc(&notice, nullptr) != 0) return std::nullopt;
  std::optional<sandbox::Cause> cause;
  if (::seccomp_notify_receive(alarm, notice) == 0) {
    cause = notice->data.nr == SCMP_SYS(socket) ? sandbox::Cause::kNetwork
                                                : sandbox::Cause::kNewProcess;
  }
  ::seccomp_notify_free(notice, nullptr);
  return cause;
}

}  // namespace warpschool::warden
