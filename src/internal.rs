//! **Unstable.** What the `qtesla` command needs from the library, and no other program should use.
//!
//! Anything here may change or disappear in any release.
