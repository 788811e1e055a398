//! Takes from a worker all that it does not need, once it has loaded its libraries and before it reads a job.

use std::collections::BTreeMap;
use std::error::Error;

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::process::{self, Resource, Rlimit, Signal};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

type Outcome = Result<(), Box<dyn Error>>;

/// What a forbidden call gets. It says nothing of whether a file exists, and the C library falls back on it.
const DENIED: SeccompAction = SeccompAction::Errno(libc::ENOSYS as u32);

/// Memory, threads, the clock, and the pipes that are already open.
const COMPUTING: &[libc::c_long] = &[
    libc::SYS_brk,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_futex,
    libc::SYS_getpid,
    libc::SYS_getrandom,
    libc::SYS_getrusage,
    libc::SYS_gettid,
    libc::SYS_madvise,
    libc::SYS_mmap,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_read,
    libc::SYS_rseq,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sched_getaffinity,
    libc::SYS_sched_yield,
    libc::SYS_set_robust_list,
    libc::SYS_sigaltstack,
    libc::SYS_write,
    libc::SYS_writev,
];

/// Ways to reach the network or another process.
const REACHING_OUT: &[libc::c_long] = &[
    libc::SYS_bpf,
    libc::SYS_connect,
    libc::SYS_execve,
    libc::SYS_execveat,
    libc::SYS_io_uring_setup,
    libc::SYS_kill,
    libc::SYS_pidfd_open,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    libc::SYS_socket,
    libc::SYS_unshare,
];

/// Leaves a process that can open no file at all, start no program and make no connection.
pub(super) fn compiler(memory_bytes: u64) -> Outcome {
    tie_to_server()?;
    limit(Resource::Data, memory_bytes)?;
    restrict_files(&[])?;
    let first_argument = |test, value: u64| {
        SeccompCondition::new(0, SeccompCmpArgLen::Dword, test, value).and_then(|it| SeccompRule::new(vec![it]))
    };
    let thread = libc::CLONE_THREAD as u64;
    let mut rules = unconditional(COMPUTING);
    rules.insert(libc::SYS_clone, vec![first_argument(SeccompCmpOp::MaskedEq(thread), thread)?]);
    rules.insert(libc::SYS_tgkill, vec![first_argument(SeccompCmpOp::Eq, std::process::id().into())?]);
    filter(rules, DENIED, SeccompAction::Allow)
}

/// Leaves the driver its devices. Which calls it makes changes between versions, so this lists what is forbidden.
pub(super) fn gpu_host() -> Outcome {
    tie_to_server()?;
    let devices = std::fs::read_dir("/dev")?.flatten().map(|entry| entry.path().to_string_lossy().into_owned());
    let devices = devices.filter(|path| path.starts_with("/dev/nvidia") || path == "/dev/dxg");
    // PTX, for a GPU that is newer than NVRTC, has the driver load its own compiler from the system's libraries.
    let system = ["/proc/driver", "/proc/self", "/sys", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"];
    let read = AccessFs::from_read(ABI::V3);
    let grants = devices.map(|path| (path, read | AccessFs::WriteFile)).chain(system.map(|path| (path.into(), read)));
    restrict_files(&grants.collect::<Vec<_>>())?;
    filter(unconditional(REACHING_OUT), SeccompAction::Allow, DENIED)
}

/// A worker ends with the server, even in mid-kernel, and leaves no dump of a user's program.
fn tie_to_server() -> Outcome {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    limit(Resource::Core, 0)
}

fn limit(resource: Resource, amount: u64) -> Outcome {
    let amount = Some(process::getrlimit(resource).maximum.map_or(amount, |maximum| maximum.min(amount)));
    Ok(process::setrlimit(resource, Rlimit { current: amount, maximum: amount })?)
}

/// Does nothing on a kernel without Landlock.
fn restrict_files(grants: &[(String, landlock::BitFlags<AccessFs>)]) -> Outcome {
    let rules = grants.iter().flat_map(|(path, access)| path_beneath_rules([path], *access));
    Ruleset::default().handle_access(AccessFs::from_all(ABI::V3))?.create()?.add_rules(rules)?.restrict_self()?;
    Ok(())
}

fn unconditional(calls: &[libc::c_long]) -> BTreeMap<i64, Vec<SeccompRule>> {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn filter(rules: BTreeMap<i64, Vec<SeccompRule>>, otherwise: SeccompAction, listed: SeccompAction) -> Outcome {
    let filter = SeccompFilter::new(rules, otherwise, listed, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter_all_threads(&BpfProgram::try_from(filter)?)?)
}
