// Control groups as containers and service managers lay them out, in the folder given.
#include "runtime/limits.hpp"

#include <filesystem>
#include <fstream>
#include <vector>

#include "check.hpp"
#include "locale.hpp"

namespace {

struct Layout {
  const char* name;
  const char* groups;                                      ///< In proc/self/cgroup.
  std::vector<std::pair<const char*, const char*>> files;  ///< Under sys/fs/cgroup.
  perpend::detail::Quota expected;
};

std::vector<Layout> layouts() {
  return {
      {"none", "", {}, {}},
      {"version 2, unlimited", "0::/\n", {{"memory.max", "max"}, {"cpu.max", "max 100000"}}, {}},
      {"version 2, container",
       "0::/\n",
       {{"memory.max", "5000"}, {"cpu.max", "150000 100000"}},
       {5000, 1.5}},
      {"version 2, nested",
       "0::/pods/pod:1/app\n",
       {{"pods/memory.max", "9000"},
        {"pods/cpu.max", "25000 50000"},
        {"pods/pod:1/memory.max", "7000"},
        {"pods/pod:1/app/memory.max", "max"},
        {"pods/pod:1/app/cpu.max", "400000 100000"},
        {"pods/pod/memory.max", "1"},
        {"pods/pod:1/app/child/memory.max", "1"}},
       {7000, 0.5}},
      {"version 1, container that sees its group at the top",
       "5:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n",
       {{"memory/memory.limit_in_bytes", "6000"},
        {"cpu/cpu.cfs_quota_us", "200000"},
        {"cpu/cpu.cfs_period_us", "100000"}},
       {6000, 2}},
      {"version 1, nested",
       "7:cpuset:/other\n5:memory:/jobs/7\n3:cpuacct,cpu:/batch/7\n0::/\n",
       {{"memory/memory.limit_in_bytes", "9223372036854771712"},
        {"memory/jobs/7/memory.limit_in_bytes", "8000"},
        {"cpu/other/cpu.cfs_quota_us", "1000"},
        {"cpu/other/cpu.cfs_period_us", "100000"},
        {"cpu/batch/cpu.cfs_quota_us", "150000"},
        {"cpu/batch/cpu.cfs_period_us", "50000"},
        {"cpu/batch/7/cpu.cfs_quota_us", "-1"},
        {"cpu/batch/7/cpu.cfs_period_us", "100000"}},
       {8000, 3}},
  };
}

void write(const std::filesystem::path& path, const char* text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path) << text;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  write_numbers_as_in_france();
  for (const auto& [name, groups, files, expected] : layouts()) {
    const auto root = std::filesystem::path(arguments[1]) / name;
    write(root / "proc/self/cgroup", groups);
    for (const auto& [file, text] : files) write(root / "sys/fs/cgroup" / file, text);
    const auto [bytes, processors] = perpend::detail::cgroup_quota(root);
    check(bytes == expected.bytes, "the memory limit is", expected.bytes, name, bytes);
    check(processors == expected.processors, "the quota is", expected.processors, name, processors);
  }
  return failed;
}
