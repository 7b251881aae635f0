//! The only `unsafe` of the back ends: calling code that needs features of the processor.
//!
//! One list of features makes a token's detection and the functions that it may call. So an
//! instruction from outside the list is a compile error, and not a crash on someone's machine.

/// Calls `$each!` with the name of each kernel.
macro_rules! for_each_kernel {
    ($each:path) => {
        $crate::core::vector::token::for_each_kernel!($each:
            keccak key_stream forward inverse transpose reverse multiply multiply_two scale add add_columns
            sum_windows add_small high_bits outside_margins exceeds largest_exceed uniform gaussian wide_gaussian
            pack unpack binomial sort_columns hints reconcile
        );
    };
    ($each:path: $($name:ident)+) => { $($each!($name);)+ };
}

macro_rules! plain_entry {
    ($name:ident) => {
        #[inline(never)]
        fn $name<T>(self, work: impl FnOnce() -> T) -> T {
            work()
        }
    };
}

/// Proof that this processor has a set of features. Each method calls `work` in a function that is
/// compiled with them, and that has a kernel's name for a profile to show.
pub(crate) trait Token: Copy {
    for_each_kernel!(plain_entry);
}

/// Declares a [`Token`], which only its `detect` can make.
macro_rules! token {
    ($(#[$doc:meta])* $name:ident if $is_detected:ident!($($feature:tt),+)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $name(());

        impl $name {
            pub(in crate::core) fn detect() -> Option<Self> {
                ($(std::arch::$is_detected!($feature))&&+).then_some(Self(()))
            }
        }

        /// For `instructions!`, in the modules that are declared below the token.
        macro_rules! with_features {
            (token) => { $name };
            ($function:item) => { $(#[target_feature(enable = $feature)])+ $function };
        }

        impl $crate::core::vector::Token for $name {
            $crate::core::vector::token::for_each_kernel!($crate::core::vector::token::entry);
        }
    };
}

macro_rules! entry {
    ($name:ident) => {
        #[inline(always)]
        #[allow(unsafe_code)]
        fn $name<T>(self, work: impl FnOnce() -> T) -> T {
            with_features! {
                #[inline(never)]
                fn kernel<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
            }
            // SAFETY: `self` exists only if `detect` found each feature that this enables.
            unsafe { kernel(work) }
        }
    };
}

/// Methods of a token, whose bodies may use its features. They are written without `self`.
macro_rules! instructions {
    ($(fn $name:ident $(<$(const $constant:ident: i32),+>)? ($($arg:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        #[allow(unsafe_code)]
        fn $name $(<$(const $constant: i32),+>)? (self, $($arg: $type),*) -> $result {
            with_features! {
                #[inline]
                fn enabled $(<$(const $constant: i32),+>)? ($($arg: $type),*) -> $result $body
            }
            let _proof: with_features!(token) = self;
            // SAFETY: the token exists only if `detect` found each feature that this enables.
            unsafe { enabled $(::<$($constant),+>)? ($($arg),*) }
        }
    )*};
}

pub(in crate::core) use {entry, for_each_kernel, instructions, token};
