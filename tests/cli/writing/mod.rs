//! What holds for the output files of every command.

mod faults;
mod file_systems;
mod interruptions;
mod locks;
mod overwriting;
mod permissions;
