// A child for the sandbox's tests: `misbehave ACT [ARGUMENT]`. It exits with 0 if the act worked,
// else with errno. Every act is bounded, so that a broken sandbox fails a test and harms nothing.

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>
#include <map>
#include <string>
#include <thread>

namespace {

constexpr size_t kMebibyte = 1 << 20;
constexpr int kPatienceSeconds = 20;

bool stay() { return ::sleep(kPatienceSeconds) == 0; }

bool write_mebibytes(int file, int count) {
  const std::string chunk(kMebibyte, 'x');
  for (int i = 0; i < count; ++i) {
    if (::write(file, chunk.data(), chunk.size()) < 0) return false;
  }
  return true;
}

bool spin(const char*) {
  while (std::clock() < kPatienceSeconds * CLOCKS_PER_SEC) continue;
  return true;
}

bool eat_memory(const char*) {
  constexpr size_t kBytes = 128 * kMebibyte;
  void* memory = ::mmap(nullptr, kBytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return false;
  std::memset(memory, 1, kBytes);
  return stay();
}

bool eat_memory_without_main_thread(const char*) {
  std::thread(eat_memory, "").detach();
  ::pthread_exit(nullptr);
}

bool fill_files(const char*) {
  for (int i = 0; i < 32; ++i) write_mebibytes(::creat(std::to_string(i).c_str(), 0600), 1);
  return stay();
}

bool fill_memory_files(const char*) {
  for (int i = 0; i < 128; ++i) write_mebibytes(::memfd_create("hoard", 0), 1);
  return stay();
}

bool fork_64_ways(const char*) {
  for (int i = 0; i < 6; ++i) {
    if (::fork() < 0) return false;
  }
  return stay();
}

bool use_thread(const char*) {
  std::thread([] {}).join();
  return true;
}

bool connect_to_port(const char* port) {
  const sockaddr_in address{AF_INET, htons(std::stoi(port)), {htonl(INADDR_LOOPBACK)}};
  const int client = ::socket(AF_INET, SOCK_STREAM, 0);
  return client >= 0 &&
         ::connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool connect_to_path(const char* path) {
  sockaddr_un address{AF_UNIX};
  std::strncpy(address.sun_path, path, sizeof address.sun_path - 1);
  return ::connect(::socket(AF_UNIX, SOCK_STREAM, 0), reinterpret_cast<sockaddr*>(&address),
                   sizeof address) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, bool (*)(const char*)> acts{
      {"stay", [](const char*) { return stay(); }},
      {"spin", spin},
      {"eat-memory", eat_memory},
      {"eat-memory-without-main-thread", eat_memory_without_main_thread},
      {"fill-memory-files", fill_memory_files},
      {"fill-files", fill_files},
      {"fill-file", [](const char*) { return write_mebibytes(::creat("big", 0600), 32); }},
      {"flood", [](const char*) { return write_mebibytes(STDOUT_FILENO, 32); }},
      {"fork", fork_64_ways},
      {"thread", use_thread},
      {"abort", [](const char*) { return std::raise(SIGABRT) == 0; }},
      {"connect-port", connect_to_port},
      {"connect-path", connect_to_path},
      {"read", [](const char* path) { return ::open(path, O_RDONLY) >= 0; }},
      {"write", [](const char* path) { return ::open(path, O_WRONLY | O_CREAT, 0600) >= 0; }},
      {"truncate", [](const char* path) { return ::truncate(path, 0) == 0; }},
      {"chmod", [](const char* path) { return ::chmod(path, 0) == 0; }},
      {"remove", [](const char* path) { return ::unlink(path) == 0; }},
      {"signal", [](const char* process) { return ::kill(std::stoi(process), SIGCONT) == 0; }},
      {"trace",
       [](const char* process) { return ::ptrace(PTRACE_SEIZE, std::stoi(process), 0, 0) == 0; }}};
  return acts.at(argv[1])(argc > 2 ? argv[2] : "") ? 0 : errno;
}
