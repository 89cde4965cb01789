//! The C interface as a WebAssembly module. JavaScript can neither allocate in the module's memory
//! nor make a pointer to a function, so this adds those two things.

use std::alloc::{self, Layout};
use std::ffi::c_void;

// Linking this crate exports all of its functions.
use goap_c::{
    GoapActing, GoapAgent, GoapBehavior, GoapFunction, GoapObject, GoapRelease, GoapScope,
    GoapSensor, GoapSupplier, GoapValue,
};

// `user` is the number under which src/callbacks.ts keeps the game's function.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn sense(user: *mut c_void, scope: GoapScope, agent: GoapAgent) -> u32;
    fn act(user: *mut c_void, scope: GoapScope, acting: *mut GoapActing) -> u32;
    fn evaluate(
        user: *mut c_void,
        scope: GoapScope,
        args: *const GoapValue,
        arg_count: usize,
        result: *mut GoapValue,
    ) -> u32;
    fn supply(
        user: *mut c_void,
        scope: GoapScope,
        objects: *mut GoapObject,
        wanted: usize,
        count: *mut usize,
    ) -> u32;
    fn release(user: *mut c_void);
    fn panicked(message: *const u8, length: usize);
}

macro_rules! pointers {
    ($($export:ident: $callback:ty = $import:ident;)+) => {$(
        /// The callback of this type, which calls JavaScript.
        #[unsafe(no_mangle)]
        pub extern "C" fn $export() -> $callback {
            Some($import)
        }
    )+};
}

pointers! {
    web_sensor: GoapSensor = sense;
    web_behavior: GoapBehavior = act;
    web_function: GoapFunction = evaluate;
    web_supplier: GoapSupplier = supply;
    web_release: GoapRelease = release;
}

/// A panic cannot be caught in WebAssembly, so this has its message sent out before it traps.
#[unsafe(no_mangle)]
pub extern "C" fn web_start() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        // SAFETY: the host only reads the message, during the call.
        unsafe { panicked(message.as_ptr(), message.len()) }
    }));
}

/// Memory that is aligned for any struct of the interface, or null if there is not that much.
#[unsafe(no_mangle)]
pub extern "C" fn web_allocate(size: usize) -> *mut u8 {
    // SAFETY: the layout's size is not zero.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

/// Frees memory.
///
/// # Safety
///
/// `pointer` must have come from [`web_allocate`] with this size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn web_free(pointer: *mut u8, size: usize) {
    if let Some(layout) = layout(size) {
        unsafe { alloc::dealloc(pointer, layout) }
    }
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), align_of::<u64>()).ok()
}
