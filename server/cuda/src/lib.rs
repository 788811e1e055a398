//! NVRTC and the CUDA driver, loaded at run time.
