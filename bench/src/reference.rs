//! The reference compiler as a library, so that its start-up is paid once. This is its C interface.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use libloading::Library;

type Handle = *mut c_void;

pub struct Reference {
    library: Library,
    session: Handle,
}

impl Reference {
    pub fn load(peers: &Path) -> Result<Reference> {
        let pattern = format!("{}/slang/libslang-compiler.*", glob::Pattern::escape(&peers.to_string_lossy()));
        let path = glob::glob(&pattern)?.next().with_context(|| format!("there is no {pattern}"))??;
        // SAFETY: the user names this as Slang's library, whose function has this signature and takes a null name.
        unsafe {
            let library = Library::new(path)?;
            let session =
                library.get::<unsafe extern "C" fn(*const c_char) -> Handle>(b"spCreateSession")?(std::ptr::null());
            ensure!(!session.is_null(), "the reference compiler did not start");
            Ok(Reference { library, session })
        }
    }

    /// Does what `slangc` does with these arguments, short of writing the output.
    pub fn compile(&self, args: &[&str]) -> Result<()> {
        // The library's default layout is not the command's.
        let strings = ["-matrix-layout-column-major"].iter().chain(args).map(|&arg| CString::new(arg));
        let strings = strings.collect::<Result<Vec<_>, _>>()?;
        let pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
        // SAFETY: the signatures are those of Slang's interface, the strings outlive the request, and the request is
        // not used after it is destroyed.
        let succeeded = unsafe {
            let create = self.library.get::<unsafe extern "C" fn(Handle) -> Handle>(b"spCreateCompileRequest")?;
            let configure = self.library.get::<unsafe extern "C" fn(Handle, *const *const c_char, c_int) -> i32>(
                b"spProcessCommandLineArguments",
            )?;
            let compile = self.library.get::<unsafe extern "C" fn(Handle) -> i32>(b"spCompile")?;
            let destroy = self.library.get::<unsafe extern "C" fn(Handle)>(b"spDestroyCompileRequest")?;
            let request = create(self.session);
            let succeeded =
                configure(request, pointers.as_ptr(), pointers.len() as c_int) == 0 && compile(request) == 0;
            destroy(request);
            succeeded
        };
        ensure!(succeeded, "the reference compiler refused {args:?}");
        Ok(())
    }
}
