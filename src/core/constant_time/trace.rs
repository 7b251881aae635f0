//! Single-stepping code on the processor, to see all that a branch or an address could give away.
#![allow(unsafe_code)]

use std::collections::HashMap;

use iced_x86::{Decoder, DecoderOptions, InstructionInfoFactory, Mnemonic, Register, UsedMemory};
use nix::sys::ptrace;
use nix::sys::signal::{Signal, raise};
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::{ForkResult, Pid, fork};

#[derive(Debug, PartialEq)]
pub(super) enum Event {
    Instruction(u64),
    Address(u64),
    /// The lanes in which an instruction reads or writes memory.
    Mask(u64),
}

/// What `work` does in a copy of this process. All copies have the same addresses.
pub(super) fn of(work: &mut dyn FnMut()) -> Vec<Event> {
    // SAFETY: the copy has only this thread. It takes no lock, since no kernel allocates, and it
    // ends without running a destructor.
    let child = match unsafe { fork() }.unwrap() {
        ForkResult::Parent { child } => child,
        ForkResult::Child => {
            let is_traced = ptrace::traceme().and_then(|()| raise(Signal::SIGSTOP)).is_ok();
            let has_run = is_traced && std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_ok();
            // SAFETY: it only ends the process.
            unsafe { libc::_exit(i32::from(!has_run)) }
        }
    };

    let (mut events, mut decoded) = (Vec::new(), HashMap::new());
    loop {
        match waitpid(child, None).unwrap() {
            WaitStatus::Stopped(_, Signal::SIGSTOP | Signal::SIGTRAP) => {}
            WaitStatus::Exited(_, 0) => return events,
            other => panic!("the traced process failed: {other:?}"),
        }
        let registers = ptrace::getregs(child).unwrap();
        let (accesses, mask) = decoded.entry(registers.rip).or_insert_with(|| decode(child, registers.rip));
        events.push(Event::Instruction(registers.rip));
        for access in accesses.iter() {
            let address = access.virtual_address(0, |register, _, _| value_of(register, &registers));
            events.push(Event::Address(address.expect("a gather or scatter would need its vector of addresses")));
        }
        if !accesses.is_empty() && *mask != Register::None {
            events.push(Event::Mask(masks_of(child)[mask.number()]));
        }
        ptrace::step(child, None).unwrap();
    }
}

fn decode(child: Pid, at: u64) -> (Vec<UsedMemory>, Register) {
    let words = [at, at + 8].map(|at| ptrace::read(child, at as ptrace::AddressType).unwrap().to_le_bytes());
    let instruction = Decoder::with_ip(64, words.as_flattened(), at, DecoderOptions::NONE).decode();
    assert!(!instruction.is_invalid(), "the instruction at {at:x} is unknown");
    // A permutation reads all of its table, and masks only its result.
    let mask = if instruction.mnemonic() == Mnemonic::Vpermd { Register::None } else { instruction.op_mask() };
    (InstructionInfoFactory::new().info(&instruction).used_memory().into(), mask)
}

fn value_of(register: Register, r: &libc::user_regs_struct) -> Option<u64> {
    let general =
        [r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15];
    match register {
        Register::FS => Some(r.fs_base),
        _ if register.is_segment_register() => Some(0),
        _ => register.is_gpr().then(|| general[register.full_register().number()]),
    }
}

fn masks_of(child: Pid) -> [u64; 8] {
    const NT_X86_XSTATE: usize = 0x202;
    let mut state = [0u64; 2048];
    let mut room = libc::iovec { iov_base: state.as_mut_ptr().cast(), iov_len: size_of_val(&state) };
    // SAFETY: the system writes no more than `room` says, and that describes `state`.
    assert_eq!(unsafe { libc::ptrace(libc::PTRACE_GETREGSET, child.as_raw(), NT_X86_XSTATE, &mut room) }, 0);
    // The processor says where in its saved state the mask registers are.
    let offset = std::arch::x86_64::__cpuid_count(0xd, 5).ebx as usize;
    *state[offset / 8..].first_chunk().unwrap()
}
