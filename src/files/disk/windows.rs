//! The calls to Windows that the standard library lacks.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, BorrowedHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Security::{
    ACE_HEADER, ACL, ACL_REVISION, AddAccessAllowedAce, DACL_SECURITY_INFORMATION, GetAce, GetKernelObjectSecurity,
    GetSecurityDescriptorControl, GetSecurityDescriptorDacl, GetTokenInformation, INHERITED_ACE, InitializeAcl,
    InitializeSecurityDescriptor, SE_DACL_AUTO_INHERIT_REQ, SE_DACL_AUTO_INHERITED, SE_DACL_PROTECTED,
    SECURITY_DESCRIPTOR, SetKernelObjectSecurity, SetSecurityDescriptorControl, SetSecurityDescriptorDacl, TOKEN_QUERY,
    TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_ALL_ACCESS, GetFileInformationByHandle, GetFinalPathNameByHandleW,
    GetVolumeInformationByHandleW,
};
use windows_sys::Win32::System::SystemServices::{FILE_PERSISTENT_ACLS, SECURITY_DESCRIPTOR_REVISION};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// The path of an open file, spelled as `canonicalize` spells it.
pub(super) fn path_of(file: BorrowedHandle) -> io::Result<PathBuf> {
    // No path is longer.
    let mut path = vec![0; 1 << 15];
    // SAFETY: the handle is open, and the buffer has the stated length.
    let length = unsafe { GetFinalPathNameByHandleW(file.as_raw_handle(), path.as_mut_ptr(), path.len() as u32, 0) };
    let path = path.get(..length as usize).filter(|path| !path.is_empty()).ok_or_else(io::Error::last_os_error)?;
    Ok(OsString::from_wide(path).into())
}

pub(super) fn count_of_names(file: &File) -> io::Result<u32> {
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and `facts` outlives the call.
    succeeded(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut facts) })?;
    Ok(facts.nNumberOfLinks)
}

/// FAT and exFAT have none.
pub(super) fn volume_has_acls(file: &File) -> bool {
    let (handle, mut flags) = (file.as_raw_handle(), 0);
    // SAFETY: the handle is open, `flags` outlives the call, and the other results are optional.
    unsafe { GetVolumeInformationByHandleW(handle, null_mut(), 0, null_mut(), null_mut(), &mut flags, null_mut(), 0) };
    flags & FILE_PERSISTENT_ACLS != 0
}

/// The list of who may use a file.
pub(super) struct Dacl {
    /// A valid ACL, in words for their alignment. A file without one is open to everyone.
    words: Option<Vec<u32>>,
    /// Whether it takes no entries from the folder.
    is_protected: bool,
}

impl Dacl {
    pub(super) fn of(file: &File) -> io::Result<Self> {
        // An ACL has less than 64 KiB.
        let mut buffer = vec![0u32; 17 << 10];
        let (size, descriptor) = (size_of_val(&buffer[..]) as u32, buffer.as_mut_ptr().cast());
        let (mut list, mut control, mut is_present) = (null_mut::<ACL>(), 0, 0);
        // SAFETY: the handle is open, the buffer is aligned and has the stated size, and the results outlive the
        // calls. `list` is null, or points to `AclSize` aligned bytes inside the buffer.
        let words = unsafe {
            succeeded(GetKernelObjectSecurity(
                file.as_raw_handle(),
                DACL_SECURITY_INFORMATION,
                descriptor,
                size,
                &mut 0,
            ))?;
            succeeded(GetSecurityDescriptorControl(descriptor, &mut control, &mut 0))?;
            succeeded(GetSecurityDescriptorDacl(descriptor, &mut is_present, &mut list, &mut 0))?;
            (is_present != 0 && !list.is_null())
                .then(|| std::slice::from_raw_parts(list.cast::<u32>(), usize::from((*list).AclSize) / 4).to_vec())
        };
        Ok(Self { words, is_protected: control & SE_DACL_PROTECTED != 0 })
    }

    pub(super) fn for_user_alone() -> io::Result<Self> {
        // Each has room for the longest ID of a user, which is 68 bytes.
        let (mut user, mut words) = ([0usize; 32], vec![0u32; 32]);
        let (mut token, mut length, list) = (null_mut(), 0, words.as_mut_ptr().cast::<ACL>());
        // SAFETY: both buffers are aligned and have the stated sizes. The token is ours to close. Once
        // `GetTokenInformation` has succeeded, `user` starts with a `TOKEN_USER` that points into `user`.
        unsafe {
            succeeded(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
            let _closed_on_return = OwnedHandle::from_raw_handle(token);
            let (size, user) = (size_of_val(&user) as u32, user.as_mut_ptr());
            succeeded(GetTokenInformation(token, TokenUser, user.cast(), size, &mut length))?;
            succeeded(InitializeAcl(list, 4 * words.len() as u32, ACL_REVISION))?;
            succeeded(AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, (*user.cast::<TOKEN_USER>()).User.Sid))?;
        }
        Ok(Self { words: Some(words), is_protected: true })
    }

    /// Whether a new file in the same folder gets the same list. A file's own entries come first.
    pub(super) fn is_only_inherited(&self) -> bool {
        let mut first = null_mut();
        // SAFETY: the list is valid, and `GetAce` points `first` to an entry inside it if it succeeds.
        let is_inherited = |words: &Vec<u32>| unsafe {
            GetAce(words.as_ptr().cast(), 0, &mut first) != 0
                && u32::from((*first.cast::<ACE_HEADER>()).AceFlags) & INHERITED_ACE != 0
        };
        !self.is_protected && self.words.as_ref().is_none_or(is_inherited)
    }

    pub(super) fn give_to(&self, file: &File) -> io::Result<()> {
        let list = self.words.as_ref().map_or(null(), |words| words.as_ptr().cast::<ACL>());
        let control =
            if self.is_protected { SE_DACL_PROTECTED } else { SE_DACL_AUTO_INHERIT_REQ | SE_DACL_AUTO_INHERITED };
        let mut descriptor = SECURITY_DESCRIPTOR::default();
        let descriptor = (&raw mut descriptor).cast();
        // SAFETY: the handle is open, the list is valid or null, and it and the descriptor outlive the calls.
        unsafe {
            succeeded(InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION))?;
            succeeded(SetSecurityDescriptorDacl(descriptor, 1, list, 0))?;
            succeeded(SetSecurityDescriptorControl(descriptor, control, control))?;
            succeeded(SetKernelObjectSecurity(file.as_raw_handle(), DACL_SECURITY_INFORMATION, descriptor))
        }
    }
}
