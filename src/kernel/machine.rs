//! What the operating system says about memory, and what is asked of the machine directly.

use std::fs::read_to_string;
use std::path::Path;

/// Assumed where the system does not say how much memory it has.
const UNKNOWN_MACHINE: u64 = 8 << 30;

/// An amount of memory in bytes, measured both ways that a system may cap it.
#[derive(Clone)]
pub struct Allowance {
    pub resident: usize,
    pub addresses: usize,
}

pub fn usage() -> Allowance {
    let (resident, addresses) = memory_stats::memory_stats().map_or((0, 0), |now| (now.physical_mem, now.virtual_mem));
    Allowance { resident, addresses }
}

/// Three quarters of what the machine, the container and `ulimit` allow.
pub fn allowance() -> Allowance {
    let share = |bytes: u64| usize::try_from(bytes / 4 * 3).unwrap_or(usize::MAX);
    let machine = number_after("/proc/meminfo", "MemTotal:").map_or(UNKNOWN_MACHINE, |kilobytes| kilobytes << 10);
    let ulimits = ["Max address space", "Max data size"].map(|name| number_after("/proc/self/limits", name));
    Allowance {
        resident: share(container_limit().map_or(machine, |container| container.min(machine))),
        addresses: share(ulimits.into_iter().flatten().min().unwrap_or(u64::MAX)),
    }
}

fn number_after(file: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The least limit of this process's control group and those above it, in either version of cgroups.
fn container_limit() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").ok()?;
    let paths = groups.lines().filter_map(|line| line.splitn(3, ':').nth(2));
    let folders = paths.flat_map(|path| Path::new(path.trim_start_matches('/')).ancestors());
    let files = folders.flat_map(|folder| {
        [("/sys/fs/cgroup", "memory.max"), ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")]
            .map(|(root, name)| Path::new(root).join(folder).join(name))
    });
    files.filter_map(|file| number_after(file, "")).min()
}

/// Hands freed memory back to the system. glibc keeps small blocks otherwise, and they would go on counting against
/// the memory limit.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: `malloc_trim` has no preconditions and touches only memory that is already free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Starts to bring `item` into the cache. A plain read would hold up the work that follows: without this, a large board
/// takes about a twentieth longer.
#[inline(always)]
pub(super) fn prefetch<T>(item: &T) {
    // SAFETY: every x86-64 processor has the instruction, and it has no effect that a program can see.
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
