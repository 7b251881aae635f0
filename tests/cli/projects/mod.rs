//! Whole projects, from their first key to their users.

mod build_jobs;
mod changing_keys;
mod lone_maintainer;
mod two_of_three;
