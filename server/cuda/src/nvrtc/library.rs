//! NVRTC's C interface behind safe calls.
#![allow(unsafe_code)]

use std::ffi::{CString, NulError, c_char, c_int, c_void};
use std::path::Path;
use std::ptr;

use super::{Error, PROGRAM_NAME, Version};
use crate::foreign::function_table;

type Handle = *mut c_void;

const ERROR_OUT_OF_MEMORY: c_int = 1;
const ERROR_INVALID_OPTION: c_int = 5;
const ERROR_COMPILATION: c_int = 6;
const ERROR_BUILTIN_OPERATION_FAILURE: c_int = 7;

function_table!(Functions {
    fn nvrtcVersion(*mut u32, *mut u32);
    fn nvrtcGetNumSupportedArchs(*mut u32);
    fn nvrtcGetSupportedArchs(*mut u32);
    fn nvrtcCreateProgram(*mut Handle, *const c_char, *const c_char, c_int, *const *const c_char, *const *const c_char);
    fn nvrtcDestroyProgram(*mut Handle);
    fn nvrtcCompileProgram(Handle, c_int, *const *const c_char);
    fn nvrtcGetProgramLogSize(Handle, *mut usize);
    fn nvrtcGetProgramLog(Handle, *mut u8);
    fn nvrtcGetPTXSize(Handle, *mut usize);
    fn nvrtcGetPTX(Handle, *mut u8);
    fn nvrtcGetCUBINSize(Handle, *mut usize);
    fn nvrtcGetCUBIN(Handle, *mut u8);
});

fn check(status: c_int) -> Result<(), Error> {
    match status {
        0 => Ok(()),
        ERROR_OUT_OF_MEMORY => Err(Error::OutOfMemory),
        _ => Err(Error::Status(status)),
    }
}

pub(super) struct Library {
    functions: Functions,
    /// NVRTC opens this by its bare name, which finds it outside the loader's path only if it is already loaded.
    _builtins: libloading::Library,
    pub version: Version,
    /// In ascending order; 90 is `sm_90`.
    pub architectures: Vec<u32>,
}

impl Library {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let functions = Functions::open(path.as_os_str())?;
        let (mut version, mut count) = (Version::default(), 0);
        // SAFETY: each pointer is to as many integers as the call writes.
        let mut architectures = unsafe {
            check((functions.nvrtcVersion)(&mut version.major, &mut version.minor))?;
            check((functions.nvrtcGetNumSupportedArchs)(&mut count))?;
            let mut architectures = vec![0; count as usize];
            check((functions.nvrtcGetSupportedArchs)(architectures.as_mut_ptr()))?;
            architectures
        };
        architectures.sort_unstable();
        let builtins = path.with_file_name(match cfg!(windows) {
            true => format!("nvrtc-builtins64_{}{}.dll", version.major, version.minor),
            false => format!("libnvrtc-builtins.so.{version}"),
        });
        // SAFETY: it is NVIDIA's library, and holds only data.
        let _builtins = unsafe { libloading::Library::new(builtins) }?;
        Ok(Self { functions, _builtins, version, architectures })
    }
}

/// Strings as C wants an array of them.
struct Strings {
    _owned: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl Strings {
    fn new<'a>(strings: impl Iterator<Item = &'a str>) -> Result<Self, NulError> {
        let owned: Vec<CString> = strings.map(CString::new).collect::<Result<_, _>>()?;
        Ok(Self { pointers: owned.iter().map(|string| string.as_ptr()).collect(), _owned: owned })
    }
}

pub(super) struct Program<'a> {
    functions: &'a Functions,
    handle: Handle,
}

impl<'a> Program<'a> {
    /// `headers` are pairs of a name and a text.
    pub fn new(library: &'a Library, code: &str, headers: &[(&str, &str)]) -> Result<Self, Error> {
        let (code, name) = (CString::new(code)?, CString::new(PROGRAM_NAME)?);
        let names = Strings::new(headers.iter().map(|header| header.0))?;
        let texts = Strings::new(headers.iter().map(|header| header.1))?;
        let mut handle = ptr::null_mut();
        // SAFETY: the strings outlive the call, which copies them, and both arrays have the length given.
        check(unsafe {
            (library.functions.nvrtcCreateProgram)(
                &mut handle,
                code.as_ptr(),
                name.as_ptr(),
                headers.len() as c_int,
                texts.pointers.as_ptr(),
                names.pointers.as_ptr(),
            )
        })?;
        Ok(Self { functions: &library.functions, handle })
    }

    /// Whether it compiled. If not, the log says why.
    pub fn compile(&self, flags: &[String]) -> Result<bool, Error> {
        let strings = Strings::new(flags.iter().map(String::as_str))?;
        // SAFETY: the program is live, and the array has the length given.
        match unsafe {
            (self.functions.nvrtcCompileProgram)(self.handle, flags.len() as c_int, strings.pointers.as_ptr())
        } {
            ERROR_INVALID_OPTION | ERROR_COMPILATION | ERROR_BUILTIN_OPERATION_FAILURE => Ok(false),
            status => check(status).map(|()| true),
        }
    }

    pub fn log(&self) -> Result<String, Error> {
        self.read(self.functions.nvrtcGetProgramLogSize, self.functions.nvrtcGetProgramLog).map(text)
    }

    pub fn ptx(&self) -> Result<String, Error> {
        self.read(self.functions.nvrtcGetPTXSize, self.functions.nvrtcGetPTX).map(text)
    }

    pub fn cubin(&self) -> Result<Vec<u8>, Error> {
        self.read(self.functions.nvrtcGetCUBINSize, self.functions.nvrtcGetCUBIN)
    }

    fn read(
        &self,
        get_size: unsafe extern "C" fn(Handle, *mut usize) -> c_int,
        get: unsafe extern "C" fn(Handle, *mut u8) -> c_int,
    ) -> Result<Vec<u8>, Error> {
        let mut size = 0;
        // SAFETY: the program is live, and `get` writes as many bytes as its partner says.
        unsafe {
            check(get_size(self.handle, &mut size))?;
            let mut bytes = vec![0; size];
            check(get(self.handle, bytes.as_mut_ptr()))?;
            Ok(bytes)
        }
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: the program is live, and is not used again.
        unsafe { (self.functions.nvrtcDestroyProgram)(&mut self.handle) };
    }
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
}
