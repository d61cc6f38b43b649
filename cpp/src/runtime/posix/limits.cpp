#include "runtime/limits.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <locale>
#include <vector>

namespace perpend::detail {
namespace {

/// The address space that glibc reserves for a thread's heap, beside its stack.
constexpr double kThreadHeap = 64 << 20;
/// A thread's stack is as large as the first one's, and at most this if that has no limit.
constexpr double kUsualStack = 8 << 20;
/// The share of a limited address space that threads may take. The rest is for the work.
constexpr double kThreadsShare = 0.25;

/// The numbers that a file starts with, up to the first word such as "max".
std::vector<double> numbers_in(const std::string& path) {
  std::vector<double> numbers;
  std::ifstream file(path);
  file.imbue(std::locale::classic());  // The program's own may group digits with spaces.
  for (double number = 0; file >> number;) numbers.push_back(number);
  return numbers;
}

/// The limit in a file. Where there is none, the file is absent or says "max" or -1.
double limit_in(const std::string& path) {
  const std::vector<double> numbers = numbers_in(path);
  return numbers.empty() || numbers[0] <= 0 ? HUGE_VAL : numbers[0];
}

/// This process's group for a controller of version 1, or for version 2 if that is "".
std::string group_of(const std::string& root, const std::string& controller) {
  std::ifstream file(root + "/proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, group)) {
    if (("," + controllers + ",").find("," + controller + ",") != std::string::npos) return group;
  }
  return "";
}

/// The folders of that group and of all above it. A container may see its own group as the top
/// folder, and none of the others.
std::vector<std::string> folders_of(const std::string& root, const std::string& controller) {
  const std::string top = root + "/sys/fs/cgroup/" + controller;
  const std::string group = group_of(root, controller) + "/";
  std::vector<std::string> folders;
  for (std::size_t end = 0; end < group.size(); ++end) {
    if (group[end] == '/') folders.push_back(top + group.substr(0, end + 1));
  }
  return folders;
}

const Quota& own_quota() {
  static const Quota quota = cgroup_quota();
  return quota;
}

double bytes_in(double pages) { return pages * static_cast<double>(sysconf(_SC_PAGESIZE)); }

/// The bytes that this process holds, or zeros where the system does not say.
struct Held {
  Held() {
    // In pages: mapped, resident, shared, code, nothing, data.
    std::vector<double> pages = numbers_in("/proc/self/statm");
    pages.resize(6);
    mapped = bytes_in(pages[0]);
    data = bytes_in(pages[5]);
    in_memory = bytes_in(pages[1] - pages[2]);
  }

  double mapped = 0;
  double data = 0;
  double in_memory = 0;  ///< But for the pages of files, which the system can drop.
};

double soft_limit(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  const bool is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  return is_set ? static_cast<double>(limit.rlim_cur) : HUGE_VAL;
}

/// A process can lower these limits at any time, so they are not kept.
double free_address_space() {
  const double mapped = soft_limit(RLIMIT_AS);
  const double data = soft_limit(RLIMIT_DATA);
  if (std::isinf(mapped) && std::isinf(data)) return HUGE_VAL;
  const Held held;
  return std::max(0.0, std::min(mapped - held.mapped, data - held.data));
}

int at_most(int wanted, double limit) { return static_cast<int>(std::min<double>(wanted, limit)); }

}  // namespace

Quota cgroup_quota(const std::string& root) {
  Quota quota;
  const auto lower = [](double& limit, double other) { limit = std::min(limit, other); };
  for (const std::string& folder : folders_of(root, "")) {
    lower(quota.bytes, limit_in(folder + "memory.max"));
    const std::vector<double> time = numbers_in(folder + "cpu.max");  // Allowed, in each period.
    if (time.size() == 2) lower(quota.processors, time[0] / time[1]);
  }
  for (const std::string& folder : folders_of(root, "memory")) {
    lower(quota.bytes, limit_in(folder + "memory.limit_in_bytes"));
  }
  for (const std::string& folder : folders_of(root, "cpu")) {
    if (const double period = limit_in(folder + "cpu.cfs_period_us"); std::isfinite(period)) {
      lower(quota.processors, limit_in(folder + "cpu.cfs_quota_us") / period);
    }
  }
  return quota;
}

double available_memory() {
  const double physical = bytes_in(static_cast<double>(sysconf(_SC_PHYS_PAGES)));
  const double unused = std::min(physical, own_quota().bytes) - Held().in_memory;
  return std::clamp(unused, 0.0, free_address_space());
}

int processor_count() {
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)));
}

int threads_with_room(int wanted) {
  const double room = wanted > 1 ? free_address_space() : HUGE_VAL;
  if (std::isinf(room)) return wanted;
  const double stack = soft_limit(RLIMIT_STACK);
  const double each = kThreadHeap + (std::isinf(stack) ? kUsualStack : stack);
  return at_most(wanted, 1 + kThreadsShare * room / each);
}

int threads_in_quota(int wanted) {
  return at_most(wanted, std::max(1.0, std::ceil(own_quota().processors)));
}

}  // namespace perpend::detail
