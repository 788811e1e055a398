//! Tables of C functions that are looked up in a shared library.

/// Declares a struct of function pointers that each return a C status code, and a loader for it.
macro_rules! function_table {
    ($table:ident { $(fn $name:ident($($parameter:ty),* $(,)?);)* }) => {
        #[allow(non_snake_case)]
        pub(crate) struct $table {
            $(pub $name: unsafe extern "C" fn($($parameter),*) -> std::ffi::c_int,)*
            /// Keeps the functions mapped.
            _library: libloading::Library,
        }

        impl $table {
            pub fn open(path: &std::ffi::OsStr) -> Result<Self, libloading::Error> {
                // SAFETY: the library is NVIDIA's, and each signature is the one in its header.
                unsafe {
                    let library = libloading::Library::new(path)?;
                    Ok(Self { $($name: *library.get(stringify!($name).as_bytes())?,)* _library: library })
                }
            }
        }
    };
}

pub(crate) use function_table;
