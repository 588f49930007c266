//! Refusing work that cannot fit in memory, where an allocation would abort the process.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Asking the system takes longer than work that needs less than this.
const NEGLIGIBLE: u64 = 1 << 25;

/// Some work needs more memory than there is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("this needs about {} MB more memory, and only {} MB are free", needed / 1_000_000, free / 1_000_000)]
pub struct OutOfMemory {
    /// The further bytes that it needs, by a low estimate.
    pub needed: u64,
    /// The bytes that this process can still have.
    pub free: u64,
}

impl OutOfMemory {
    /// Checks that this process can have `needed` more bytes, by the machine's, its container's and its own limits.
    pub fn unless_free(needed: u64) -> Result<(), Self> {
        match (needed > NEGLIGIBLE).then(free_memory).flatten() {
            Some(free) if free < needed => Err(Self { needed, free }),
            _ => Ok(()),
        }
    }
}

fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let process = sysinfo::get_current_pid().ok()?;
    let what = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, what);
    let reserved = system.process(process)?.virtual_memory();

    let in_machine = system.available_memory() + system.free_swap();
    let in_container = system
        .cgroup_limits()
        .map(|limits| limits.total_memory.saturating_sub(limits.rss) + limits.free_swap);
    let in_process = address_limit().map(|limit| limit.saturating_sub(reserved));
    [Some(in_machine), in_container, in_process].into_iter().flatten().min()
}

/// What `ulimit -v` sets.
fn address_limit() -> Option<u64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As).current;
    #[cfg(not(unix))]
    return None;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_machine_has_is_refused() {
        assert_eq!(OutOfMemory::unless_free(2 * NEGLIGIBLE), Ok(()));
        assert!(OutOfMemory::unless_free(1 << 60).is_err_and(|error| error.free > NEGLIGIBLE));
    }
}
