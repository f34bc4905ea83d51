//! Running out of memory ends in a refusal like any other, where Rust would abort.
#![expect(unsafe_code, reason = "an allocator is the only stable place to see a failure")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

pub struct Refusing;

// SAFETY: every call goes to the system's allocator unchanged, and exiting does not unwind.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract.
        or_refuse(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract.
        or_refuse(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps the contract.
        or_refuse(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Outputs appear only when they are whole, so nothing needs tidying up. This must not allocate.
fn or_refuse(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        let megabytes = bytes.div_ceil(1_000_000);
        _ = writeln!(
            std::io::stderr(),
            "error: out of memory: the job needs another {megabytes} MB or more"
        );
        std::process::exit(1);
    }
    block
}
