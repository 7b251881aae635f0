//! The back ends. A new one is a folder that implements [`VectorKernels`], and an entry at the end.

use std::fmt;

#[cfg(test)]
use crate::core::vector::model::Model;

macro_rules! back_ends {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $token:ty, if $condition:meta;)*) => {
        /// A CPU implementation of the arithmetic and the hashes. [`Engine::new`](crate::Engine::new) tells
        /// whether this processor can run it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Backend {
            $($(#[$doc])* $variant,)*
        }

        impl Backend {
            /// Returns every back end, including those that this processor cannot run. Later releases may add more.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            /// The back end's name in lower case, such as `avx2`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }

        /// A back end that this processor can run.
        #[derive(Clone, Copy, Debug)]
        pub(crate) enum Kernels {
            $(#[cfg($condition)] $variant($token),)*
            #[cfg(test)]
            Model8(Model<8>),
            #[cfg(test)]
            Model16(Model<16>),
        }

        impl Kernels {
            pub(crate) fn new(backend: Backend) -> Option<Self> {
                match backend {
                    $(#[cfg($condition)] Backend::$variant => <$token>::detect().map(Self::$variant),)*
                    _ => None,
                }
            }

            pub(crate) fn backend(self) -> Backend {
                match self {
                    $(#[cfg($condition)] Self::$variant(_) => Backend::$variant,)*
                    #[cfg(test)]
                    Self::Model8(_) | Self::Model16(_) => Backend::Portable,
                }
            }
        }

        /// Calls the method of that name on whichever back end `$kernels` is.
        macro_rules! dispatch {
            ($kernels:ident . $method:ident $arguments:tt) => {
                match $kernels {
                    $(#[cfg($condition)] Kernels::$variant(token) => token.$method $arguments,)*
                    #[cfg(test)]
                    Kernels::Model8(model) => model.$method $arguments,
                    #[cfg(test)]
                    Kernels::Model16(model) => model.$method $arguments,
                }
            };
        }
    };
}

// Of those that a processor can run, the last is the best.
back_ends! {
    /// For every processor. Its Keccak and ChaCha come from crates that may choose vector code.
    Portable = "portable", crate::core::portable::Portable, if all();
    /// For x86-64 processors with AVX2, BMI1 and BMI2.
    Avx2 = "avx2", crate::core::avx2::Avx2, if target_arch = "x86_64";
    /// For x86-64 processors with AVX-512 F, BW, DQ and VL.
    Avx512 = "avx512", crate::core::avx512::Avx512, if target_arch = "x86_64";
    /// For 64-bit ARM processors. It uses their SHA-3 instructions where they have them.
    Neon = "neon", crate::core::neon::Neon, if all(target_arch = "aarch64", target_endian = "little");
}

impl Kernels {
    pub(crate) const PORTABLE: Self = Self::Portable(crate::core::portable::Portable);

    pub(crate) fn best() -> Self {
        Backend::all().filter_map(Self::new).last().unwrap_or(Self::PORTABLE)
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
